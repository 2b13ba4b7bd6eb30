import { splitItem } from '../../catalogue/reshape.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { isMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import type { Field } from './field.ts';

/** `item.key` in a template, which fails where the CRD lets the key be left out. */
export function member(item: Field, key: string): Field {
  const field = item.get(key);
  if ((field.value ?? null) !== null) return field;
  const split = splitItem(item.ref);
  if (split?.whole[key] !== undefined) {
    const message = `The \`- \` before this key starts a new item, so neither item has all the keys that operator ${item.run.release} reads, and the rollout stops. Remove the dash.`;
    item.run.report('missing-companion', { ...split.second, key: true }, message, { fixes: () => [split.fix] });
  } else if (isMap(item.peek)) {
    const message = `Operator ${item.run.release} reads ${code(key)} from every item of this list. ${item.label} has none, so the rollout stops. Add it, or remove the item.`;
    item.run.report('missing-companion', item.key, message, { restsOn: [field], variant: key });
  }
  return item.run.constant(UNKNOWN);
}
