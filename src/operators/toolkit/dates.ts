import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import { type Node, partsOf } from '../../model/node.ts';
import type { Ref } from '../../model/ref.ts';
import { below } from '../../model/ref.ts';
import type { Field } from './field.ts';

/** What PyYAML makes a date of, if it is not quoted. */
const DATE = /^\d{4}-(?:\d\d-\d\d|\d\d?-\d\d?(?:[Tt]| +)\d\d?:\d\d:\d\d(?:\.\d*)?(?: *(?:Z|[-+]\d\d?(?::\d\d)?))?)$/;

function datesIn(node: Node, at: Ref): { at: Ref; text: string }[] {
  if (node.type !== 'scalar') return partsOf(node).flatMap(([step, part]) => datesIn(part, below(at, step)));
  const { source, start, end } = node.origin;
  const text = source.text.slice(start, end);
  return DATE.test(text) && !/!!str\s+$/.test(source.text.slice(Math.max(0, start - 8), start)) ? [{ at, text }] : [];
}

/** Ansible's `k8s` module keeps what it applies as JSON, which has no dates. `pasted` is the YAML in the field. */
export function reportDates({ run, ref, text }: Field, pasted: Node): void {
  if (!/\d{4}-\d\d?-\d/.test(text)) return;
  // EDA's main branch sends the UI's objects in another way, which survives a date.
  const severity = run.release === 'main' ? 'warning' : undefined;
  for (const date of datesIn(pasted, ref)) {
    const message = (object: string): string =>
      `Operator ${run.release} pastes this text into ${object} as YAML, where this value is read as a date. Ansible cannot apply an object that holds one, and the rollout ${severity ? 'may stop' : 'stops'}. Quote the value.`;
    const fixes = (): Fix[] => [fix('Quote the value', setTo(date.at, date.text))];
    run.reportInObject('pasted-yaml', date.at, message, { severity, fixes });
  }
}
