import type { RenderedObject } from '../../model/rendering.ts';
import { stringAt } from '../../model/value.ts';
import { code, counted } from '../../model/wording.ts';

/** For example "Deployment `awx-web` and 2 other objects". */
export function describeObjects(objects: readonly RenderedObject[]): string {
  const [first, ...others] = new Set(objects);
  const name = `${first?.value.kind} ${code(stringAt(first?.value, ['metadata', 'name']))}`;
  return others.length ? `${name} and ${counted(others.length, 'other object')}` : name;
}
