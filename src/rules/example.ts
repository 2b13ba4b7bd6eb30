import { newestNumbered, operatorOfKind } from '../model/releases.ts';
import type { Example } from '../model/rule.ts';
import { indented } from '../yaml/format.ts';

const OPERATORS = {
  awx: { repository: 'awx-operator', group: 'awx.ansible.com' },
  eda: { repository: 'eda-server-operator', group: 'eda.ansible.com' },
} as const;

function resourceText(kind: string, operator: keyof typeof OPERATORS, spec: string): string {
  const version = operator === 'eda' || kind === 'AWXMeshIngress' ? 'v1alpha1' : 'v1beta1';
  const body = spec.trim() ? `\n${indented(spec.trimEnd(), 2)}` : ' {}';
  return `apiVersion: ${OPERATORS[operator].group}/${version}\nkind: ${kind}\nmetadata:\n  name: ${operator}\nspec:${body}\n`;
}

function kustomizationText(operator: keyof typeof OPERATORS, release: string, manifests: readonly string[]): string {
  const { repository } = OPERATORS[operator];
  return [
    `namespace: ${operator}`,
    'resources:',
    `  - github.com/ansible/${repository}/config/default?ref=${release}`,
    ...manifests.map((file) => `  - ${file}`),
    'images:',
    `  - name: quay.io/ansible/${repository}`,
    `    newTag: ${release}`,
    '  - name: gcr.io/kubebuilder/kube-rbac-proxy',
    '    newName: quay.io/brancz/kube-rbac-proxy',
    '',
  ].join('\n');
}

/** The repository that an example stands for. Without a `spec`, its files are taken as they are. */
export function exampleFiles({ kind = 'AWX', release, spec, files = {} }: Example): Record<string, string> {
  if (spec === undefined) return { ...files };
  const operator = operatorOfKind(kind);
  const all = { [`${operator}.yaml`]: resourceText(kind, operator, spec), ...files };
  const manifests = Object.keys(all).filter((path) => /^[^/]+\.ya?ml$/.test(path));
  return { 'kustomization.yaml': kustomizationText(operator, release ?? newestNumbered(operator), manifests), ...all };
}
