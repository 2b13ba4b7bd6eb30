import { spawnSync } from 'node:child_process';
import { indented } from '../../src/yaml/format.ts';
import { renderFiles, reviewFiles } from '../support/repository.ts';

export const REPOSITORY = 'https://ansible-community.github.io/awx-operator-helm/';
export const hasHelm = spawnSync('helm', ['version']).status === 0;

export const application = (source, namespace = 'awx') => `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: awx
spec:
  destination:
    namespace: ${namespace}
${indented(source, 2)}
`;

export const officialSource = (helm, version = '3.2.1') =>
  `source:\n  repoURL: ${REPOSITORY}\n  chart: awx-operator\n  targetRevision: ${version}\n  helm:\n${indented(helm, 4)}`;

export const ownSource = (helm = '{}') =>
  `source:\n  repoURL: https://git.example.com/gitops.git\n  path: chart\n  helm:\n${indented(helm, 4)}`;

/** The official chart, with its values in a file of their own so that line numbers are easy to read. */
export const withValues = (values, version = '3.2.1') => ({
  'values.yaml': `${values}\n`,
  'kustomization.yaml': `namespace: awx
helmCharts:
  - name: awx-operator
    repo: ${REPOSITORY}
    version: ${version}
    includeCRDs: true
    valuesFile: values.yaml
`,
});

export const specOf = (files) => renderFiles(files)[0]?.spec;

/** Each finding that matches, as "rule file:line". */
export const found = (files, pattern = /^helm-(?!runs-as-root)/, base?) =>
  reviewFiles(files, base)
    .findings.filter(({ rule }) => pattern.test(rule))
    .map(({ rule, file, line }) => `${rule} ${file}:${line}`);

export const errors = (files, base?) =>
  reviewFiles(files, base)
    .findings.filter(({ severity }) => severity === 'error')
    .map(({ file, line }) => `${file}:${line}`);

export const gaps = (files) => reviewFiles(files).notChecked.map(({ file, reason }) => `${file}: ${reason}`);
