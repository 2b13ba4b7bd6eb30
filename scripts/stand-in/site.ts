/** An AWX resource with these lines as its spec. */
export function awx(spec: string, name = 'awx'): string {
  return `apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: ${name}\nspec:\n${spec.replace(/^(?=.)/gm, '  ')}\n`;
}

/** A small repository that deploys one AWX with kustomize. */
export const SITE = {
  'kustomization.yaml': `apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: awx
resources:
  - github.com/ansible/awx-operator/config/default?ref=2.19.1
  - awx.yaml
images:
  - name: quay.io/ansible/awx-operator
    newTag: 2.19.1
  - name: gcr.io/kubebuilder/kube-rbac-proxy
    newName: quay.io/brancz/kube-rbac-proxy
`,
  'awx.yaml': awx('web_replicas: 1'),
};
