import type { Installation } from '../model/installation.ts';
import type { Admission } from '../model/rendering.ts';
import { mapAt } from '../model/value.ts';

export function admit({ resource }: Installation): Admission {
  return { spec: mapAt(resource.node.value, ['spec']), refused: [], problems: [] };
}

export function fieldsOf(_kind: string, _release: string): Iterable<string> | undefined {
  return undefined;
}
