import { CHART_REPOSITORY } from '../../model/projects.ts';
import type { Example } from '../../model/rule.ts';
import { indented } from '../../yaml/format.ts';

/** An Argo CD Application that installs the official chart with these values. */
export function withValues(values: string, { version = '3.2.1', repository = CHART_REPOSITORY } = {}): Example {
  const text = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: awx
spec:
  destination:
    namespace: awx
  source:
    repoURL: ${repository}
    chart: awx-operator
    targetRevision: ${version}
    helm:
      valuesObject:
${indented(values, 8)}
`;
  return { files: { 'application.yaml': text } };
}

/** A kustomization that installs the official chart, with more lines for its entry. */
export function withHelmCharts(lines: string): Example {
  const text = `namespace: awx
helmCharts:
  - name: awx-operator
    repo: ${CHART_REPOSITORY}
    version: 3.2.1
${indented(lines, 4)}
`;
  return { files: { 'kustomization.yaml': text } };
}

/** A chart that Argo CD deploys, with an AWX resource at `path` within it. */
export function withOwnChart(path: string): Example {
  const application = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: awx
spec:
  source:
    repoURL: https://git.example.com/gitops.git
    path: chart
`;
  const chart = `apiVersion: v2
name: awx
version: 1.0.0
dependencies:
  - name: awx-operator
    version: 3.2.1
    repository: ${CHART_REPOSITORY}
`;
  const resource = 'apiVersion: awx.ansible.com/v1beta1\nkind: AWX\nmetadata:\n  name: awx\nspec: {}\n';
  return { files: { 'application.yaml': application, 'chart/Chart.yaml': chart, [`chart/${path}`]: resource } };
}

/** A Flux release of the official chart, which creates an AWX. */
export function fluxRelease(version: string, more = ''): Record<string, string> {
  return {
    'release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: awx-operator, namespace: awx}
spec:
  chart:
    spec: {chart: awx-operator, version: ${version}, sourceRef: {kind: HelmRepository, name: awx}}
  values:
    AWX: {enabled: true}
${more}`,
  };
}
