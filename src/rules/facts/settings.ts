import type { Installation } from '../../model/installation.ts';
import { isList, type Path, stringAt } from '../../model/value.ts';
import { written } from './spec.ts';

/** Where `extra_settings` gives a value to one of these. */
export function settingPaths(installation: Installation, settings: ReadonlySet<unknown>): Path[] {
  const items = written(installation, 'extra_settings');
  return (isList(items) ? items : []).flatMap((item, index) =>
    settings.has(stringAt(item, ['setting'])) ? [['extra_settings', index, 'value']] : [],
  );
}
