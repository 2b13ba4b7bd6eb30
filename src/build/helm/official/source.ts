import { fix, setTo } from '../../../model/fix.ts';
import type { RaisedProblem } from '../../../model/problem.ts';
import { CHART_REPOSITORY } from '../../../model/projects.ts';
import { code } from '../../../model/wording.ts';
import type { RemoteChart } from '../release.ts';
import type { ChartVersion } from './versions.ts';

const RETIRED = /^https?:\/\/ansible\.github\.io\/awx-operator\/?$/;

/** Whether the chart can be downloaded at all. Nothing is known of a mirror. */
export function sourceProblems({ repository, version: pin }: RemoteChart, version: ChartVersion): RaisedProblem[] {
  if (repository && RETIRED.test(repository.text)) {
    const { at } = repository;
    return [
      {
        rule: 'helm-chart-unavailable',
        at,
        message:
          'This chart repository was taken down in August 2024, so the chart cannot be downloaded. ' +
          `Every version is now at ${code(CHART_REPOSITORY)}.`,
        fixes: () => [fix('Use the current repository', setTo(at, CHART_REPOSITORY))],
      },
    ];
  }
  const isOfficial = repository?.text.replace(/\/?$/, '/') === CHART_REPOSITORY;
  if (!pin || !isOfficial || version.status !== 'unpublished') return [];
  const message =
    `The chart repository has no version ${code(pin.text)}, so the chart cannot be downloaded. ` +
    `The nearest is ${version.modelled}.`;
  return [{ rule: 'helm-chart-unavailable', at: pin.at, message }];
}
