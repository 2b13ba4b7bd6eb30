import { resourceText } from '../../src/rules/examples/repository.ts';
import { indented } from '../../src/yaml/format.ts';
import type { Files } from '../support/files.ts';

/** Makes a repository with `count` installations. `variableOf` gives each one's value for an environment variable. */
export type Layout = (count: number, variableOf: (site: number) => string) => Files;

const SHARED_SPEC = `ingress_type: ingress
ingress_class_name: nginx
service_labels: |
  team: automation
postgres_storage_requirements:
  requests: {storage: 20Gi}
node_selector: |
  pool: control
web_resource_requirements:
  requests: {cpu: 200m, memory: 512Mi}
`;

const siteSpec = (site: number, value: string): string => `task_replicas: ${1 + (site % 3)}
ingress_hosts:
  - hostname: site-${site}.example.org
task_extra_env: |
  - name: ZONE
    value: ${value}
extra_settings:
  - setting: CSRF_TRUSTED_ORIGINS
    value: '["https://site-${site}.example.org"]'
`;

const resource = (spec: string): string => resourceText('AWX', 'awx', spec);

const BASE: Files = {
  'base/awx.yaml': resource(SHARED_SPEC),
  'base/kustomization.yaml': `resources:
  - github.com/ansible/awx-operator/config/default?ref=2.19.1
  - awx.yaml
images:
  - {name: quay.io/ansible/awx-operator, newTag: 2.19.1}
  - {name: gcr.io/kubebuilder/kube-rbac-proxy, newName: quay.io/brancz/kube-rbac-proxy}
`,
};

function sites(count: number, filesOf: (site: number) => Files): Files {
  return Object.fromEntries(Array.from({ length: count }, (_, site) => Object.entries(filesOf(site))).flat());
}

const kustomize: Layout = (count, variableOf) => ({
  ...BASE,
  ...sites(count, (site) => ({
    [`sites/${site}/kustomization.yaml`]: `namespace: site-${site}\nresources: [../../base]\npatches:\n  - path: awx.yaml\n`,
    [`sites/${site}/awx.yaml`]: resource(siteSpec(site, variableOf(site))),
  })),
});

/** No two files have the same skeleton, so each is parsed anew. */
const unalike: Layout = (count, variableOf) =>
  Object.fromEntries(
    Object.entries(kustomize(count, variableOf)).map(([path, text], index) => {
      const mark = index.toString(2).replaceAll('0', '+').replaceAll('1', '=');
      return [path, `# ${mark}\n${text}`];
    }),
  );

const helm: Layout = (count, variableOf) =>
  sites(count, (site) => ({
    [`charts/${site}/Chart.yaml`]: `apiVersion: v2
name: site-${site}
version: 1.0.0
dependencies:
  - {name: awx-operator, version: 3.2.1, repository: "https://ansible-community.github.io/awx-operator-helm/"}
`,
    [`charts/${site}/values.yaml`]: `awx-operator:\n  AWX:\n    enabled: true\n    spec:\n${indented(SHARED_SPEC + siteSpec(site, variableOf(site)), 6)}`,
  }));

const flux: Layout = (count, variableOf) => ({
  ...BASE,
  ...sites(count, (site) => ({
    [`clusters/${site}/awx.yaml`]: `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: awx-${site}, namespace: flux-system}
spec:
  path: ./base
  targetNamespace: site-${site}
  sourceRef: {kind: GitRepository, name: flux-system}
  patches:
    - target: {kind: AWX}
      patch: |
${indented(resource(siteSpec(site, variableOf(site))), 8)}`,
  })),
});

/** One installation among `count` other files, half of them manifests and a tenth kustomizations. */
const monorepo: Layout = (count, variableOf) => ({
  ...kustomize(1, variableOf),
  ...sites(count / 10, (app) => ({
    [`apps/${app}/kustomization.yaml`]: `resources:\n${[0, 1, 2, 3, 4].map((n) => `  - map-${n}.yaml\n`).join('')}`,
    ...sites(5, (n) => ({
      [`apps/${app}/map-${n}.yaml`]: `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app-${app}-${n}\n`,
    })),
    ...sites(4, (n) => ({ [`apps/${app}/src/part-${n}.go`]: `package app${app}\n` })),
  })),
});

export const LAYOUTS = { kustomize, unalike, helm, flux, monorepo } as const;
