import type { Node } from '../../../model/node.ts';
import { partsOf } from '../../../model/node.ts';
import { combine, type Output } from '../../output.ts';
import { listedObjects } from '../listed-objects.ts';
import type { HelmRelease, RemoteChart } from '../release.ts';
import { Chart } from './chart.ts';
import { databasePart } from './database.ts';
import { operatorOf } from './operator.ts';
import { checkStructure, resourceOf } from './resource.ts';
import { secretsPart } from './secrets.ts';
import { sourceProblems } from './source.ts';
import { checkSwitches } from './switches.ts';
import { unreadValues } from './unread.ts';
import { chartVersionOf } from './versions.ts';
import { postgresVolumePart, projectsVolumePart } from './volumes.ts';

/** The template ranges over `extraDeploy`, which works on a map too. */
function extraObjects(chart: Chart): readonly Node[] {
  return chart.has('extraDeploy') ? partsOf(chart.node(['extraDeploy'])).map(([, item]) => item) : [];
}

/** What `helm template` gives for the official chart, but for the operator's RBAC, Service and ConfigMap. */
export function renderOfficialChart(source: RemoteChart, release: HelmRelease, readElsewhere: string): Output {
  const chart = new Chart(chartVersionOf(source.version), release);
  const manifests = [];
  if (chart.has('resource')) {
    checkStructure(chart);
    checkSwitches(chart);
    const parts = [databasePart, secretsPart, postgresVolumePart, projectsVolumePart].map((partOf) => partOf(chart));
    manifests.push(...parts.flatMap((part) => part.manifests), ...resourceOf(chart, parts));
  }
  const operators = [operatorOf(chart, source)];
  const problems = [...sourceProblems(source, chart.version), ...chart.problems, ...unreadValues(chart, readElsewhere)];
  const extras = extraObjects(chart).map((item) => listedObjects(item, release, chart.values));
  return combine([{ manifests, operators, problems, gaps: [] }, ...extras]);
}
