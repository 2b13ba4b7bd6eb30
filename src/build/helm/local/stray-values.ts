import type { RaisedProblem } from '../../../model/problem.ts';
import { didYouMean } from '../../../model/spelling.ts';
import type { Path } from '../../../model/value.ts';
import { code, counted } from '../../../model/wording.ts';
import { named } from '../official/chart.ts';
import { moveFixes } from '../official/move.ts';
import { homeOf } from '../official/unread.ts';
import { chartVersionOf, OFFICIAL_CHART } from '../official/versions.ts';
import { isOwn } from './load.ts';
import type { Scope } from './scopes.ts';

/** A template that takes all the values at once may read any of them. */
const READS_ALL = /\.Values(?![.\w])(?! +")|\.Values\.AsMap/;

/** The official chart's values do nothing at the top of a chart that merely depends on it. */
export function strayValues({ chart, values, dependencies }: Scope, templateText: string): RaisedProblem[] {
  const official = dependencies.find((each) => each.chart.name === OFFICIAL_CHART);
  if (!official || isOwn(official.chart) || !values || READS_ALL.test(templateText)) return [];
  const { carried } = chartVersionOf(official.chart.version);
  const intended = (name: string): Path | undefined => {
    const isRead = templateText.includes(`Values.${name}`) || templateText.includes(`"${name}"`);
    if (isRead || chart.dependencies.some(({ key }) => key === name)) return undefined;
    const home = name === OFFICIAL_CHART || didYouMean(name, [official.key]) ? [] : homeOf(name, carried);
    return home && [official.key, ...home];
  };
  const strays = [...values.entries.keys()].flatMap((name) => {
    const to = intended(name);
    return to ? [{ name, to }] : [];
  });
  // Fields of the resource come by the dozen, and share one cause.
  const [firstField, ...moreFields] = strays.filter(({ to }) => to.includes('spec'));
  return strays
    .filter((stray) => !moreFields.includes(stray))
    .map((stray) => {
      const at = { root: values, path: [stray.name], key: true };
      const others =
        stray === firstField && moreFields.length
          ? ` The same goes for ${counted(moreFields.length, 'more field')} here.`
          : '';
      const message =
        `Nothing reads ${code(stray.name)}, so it has no effect: Helm gives the ${code(OFFICIAL_CHART)} chart only ` +
        `the values under ${code(official.key)}. Move it to ${named(stray.to)}.${others}`;
      return { rule: 'helm-unread-value', at, message, fixes: () => (others ? [] : moveFixes(at, stray.to)) };
    });
}
