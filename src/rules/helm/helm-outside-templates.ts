import { directoryOf, joinPath } from '../../build/paths.ts';
import { memoized } from '../../model/memo.ts';
import type { Estate, Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { withOwnChart } from '../examples/helm.ts';

const deployedInputs = memoized(
  ({ builds }: Estate): ReadonlySet<string> =>
    new Set(builds.filter(({ tool }) => tool === 'argocd' || tool === 'flux').flatMap(({ inputs }) => [...inputs])),
);

export const helmOutsideTemplates: Rule = {
  id: 'helm-outside-templates',
  severity: 'warning',
  summary: 'A resource lies beside Chart.yaml, where Helm does not look.',
  explanation:
    'Argo CD and Flux treat a directory with a `Chart.yaml` as a chart, and Helm deploys only what is under ' +
    '`templates/`. A manifest beside `Chart.yaml` is never applied. Move it into `templates/`.',
  bad: [withOwnChart('awx.yaml')],
  good: [withOwnChart('templates/awx.yaml')],
  check({ installation: { build, resource }, estate }) {
    if (build.tool !== 'plain') return [];
    const directory = directoryOf(build.file);
    // Only rendering a chart lists its templates.
    const templates = `${joinPath(directory, 'templates')}/`;
    if (!deployedInputs(estate).has(templates)) return [];
    const message =
      'This directory is deployed as a Helm chart, and Helm reads only its templates, so this resource is never ' +
      `applied. Move the file into ${code(templates)}.`;
    return [{ message, at: { root: resource.node, path: ['kind'], key: true } }];
  },
};
