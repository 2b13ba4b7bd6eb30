import { type MapNode, nodeAt } from '../../../model/node.ts';
import { textIn, valueIn } from '../../../model/ref.ts';
import { listAt, valueAt } from '../../../model/value.ts';
import { mergeValues, overDefaults, withoutNulls } from '../values.ts';
import { type Dependency, isOwn, type OwnChart } from './load.ts';

/** One chart of a release, with the values that its templates see. */
export interface Scope {
  readonly chart: OwnChart;
  /** What its parent or the user supplies, and the same over the chart's defaults. */
  readonly given: MapNode | undefined;
  readonly values: MapNode | undefined;
  /** The dependencies that are switched on, each with its share of the values. */
  readonly dependencies: readonly (Dependency & { readonly values: MapNode | undefined })[];
}

/** The first `condition` that is a boolean decides. Otherwise a dependency is off only if its tags all are. */
function isEnabled({ entry }: Dependency, values: MapNode | undefined): boolean {
  if (!entry) return true;
  const conditions = (textIn(entry, 'condition') ?? '')
    .split(',')
    .map((path) => valueAt(values?.value, path.trim().split('.')));
  const decided = conditions.find((value) => typeof value === 'boolean');
  const tags = listAt(valueIn(entry), ['tags']).map((tag) => valueAt(values?.value, ['tags', String(tag)]));
  return decided ?? (tags.includes(true) || !tags.includes(false));
}

/** The chart and its own subcharts, outermost first. */
export function scopesOf(chart: OwnChart, given: MapNode | undefined): [Scope, ...Scope[]] {
  const defaults = mergeValues(undefined, chart.valuesFile?.documents[0]);
  // Helm versions differ on a null meant for a subchart. Dropping it is the reading that cannot fail.
  const values = defaults ? overDefaults(withoutNulls(defaults), given) : given;
  const dependencies = chart.dependencies
    .filter((dependency) => isEnabled(dependency, values))
    .map((dependency) => ({ ...dependency, values: mergeValues(undefined, nodeAt(values, [dependency.key])) }));
  const below = dependencies.flatMap((each) => (isOwn(each.chart) ? scopesOf(each.chart, each.values) : []));
  return [{ chart, given, values, dependencies }, ...below];
}
