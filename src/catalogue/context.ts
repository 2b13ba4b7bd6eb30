import type { Operator } from '../model/build.ts';
import type { Node } from '../model/node.ts';
import { formatPath, type Path } from '../model/value.ts';
import { code } from '../model/wording.ts';

/** The resource that is being admitted, and whose CRD admits it. */
export interface Context {
  readonly root: Node;
  readonly kind: string;
  readonly operator: Operator;
  readonly release: string;
}

export const SCHEMA_RULE = {
  kind: 'schema-unknown-kind',
  field: 'schema-unknown-field',
  value: 'schema-invalid-value',
  required: 'schema-missing-field',
} as const;

export const REFUSED = 'The API server refuses the whole resource';

/** A field as users speak of it: without the `spec.` in front. */
export function fieldName(path: Path): string {
  return code(formatPath(path[0] === 'spec' && path.length > 1 ? path.slice(1) : path));
}

/** The last key on a path, which for a list's item is the list's. */
export function lastKey(path: Path): string {
  return path.findLast((step): step is string => typeof step === 'string') ?? '';
}
