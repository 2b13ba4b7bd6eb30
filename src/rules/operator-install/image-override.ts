import type { OperatorInstall } from '../../model/build.ts';
import type { Change } from '../../model/fix.ts';
import { setTo } from '../../model/fix.ts';
import { listAt, stringAt, type ValueMap } from '../../model/value.ts';
import { appendToKustomization, kustomizationOf } from '../facts/kustomization.ts';

/** Sets keys of the `images` entry for an image. An entry that names a mirror of it was meant to be that entry. */
export function overrideImage(install: OperatorInstall, name: string, keys: ValueMap): Change[] {
  const root = kustomizationOf(install);
  const names = listAt(root?.value, ['images']).map((entry) => stringAt(entry, ['name']) ?? '');
  const index = names.findIndex((each) => each.endsWith(name.slice(name.lastIndexOf('/'))));
  if (!root || index < 0) return appendToKustomization(install, 'images', { name, ...keys });
  const mirror = names[index] === name ? {} : { name, newName: names[index] };
  return Object.entries({ ...mirror, ...keys }).map(([key, value = null]) =>
    setTo({ root, path: ['images', index, key] }, value),
  );
}
