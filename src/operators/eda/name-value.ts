import { type Field, member } from '../toolkit/index.ts';

export interface Setting {
  readonly name: Field;
  readonly value: Field;
}

/** The complete items of a list of `setting` and `value` pairs. The CRD requires neither, and the templates need both. */
export function settingsIn(list: Field): Setting[] {
  const settings = list.items().map((item) => ({ name: member(item, 'setting'), value: member(item, 'value') }));
  return settings.filter(({ name, value }) => name.written && value.written);
}
