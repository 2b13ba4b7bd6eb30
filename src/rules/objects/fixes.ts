import { splitItem } from '../../catalogue/reshape.ts';
import type { Edit, Violation } from '../../kubernetes/violation.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { fix, removal, setTo } from '../../model/fix.ts';
import type { RenderedObject } from '../../model/rendering.ts';
import { valueAt } from '../../model/value.ts';
import { retypingFixes, variableFixes } from './retype.ts';
import { placeOf, secretNameAt, verbatimSource } from './trace.ts';

export interface Occurrence {
  readonly violation: Violation;
  readonly object: RenderedObject;
}

function changeFor(edit: Edit, object: RenderedObject): Change | undefined {
  const at = verbatimSource(object, edit.path);
  // Another name would mean another Secret, even where it is a volume's name too.
  if (!at || secretNameAt(at) === 'possible') return undefined;
  if (edit.op === 'set') return setTo(at, edit.value);
  // A key that the operator chose, or rewrote, is not the user's to change.
  if (at.path.at(-1) !== edit.path.at(-1)) return undefined;
  return edit.op === 'remove' ? removal(at) : { op: 'rename', at, to: edit.to };
}

function typeFixes({ violation: { path, key, expected, outcome }, object }: Occurrence): Fix[] {
  const at = expected && verbatimSource(object, path);
  if (!at) return [];
  if (!key) return retypingFixes(at, expected);
  return outcome === 'refused' && expected.kind === 'struct' && expected.name === 'EnvVar' ? variableFixes(at) : [];
}

/** A key that a list item lacks may stand in the item beside it, after a stray dash. */
function joiningFixes({ violation: { path }, object }: Occurrence): Fix[] {
  const item = valueAt(object.value, path) === undefined ? verbatimSource(object, path.slice(0, -1)) : undefined;
  const split = item && splitItem(item);
  return split?.whole[String(path.at(-1))] === undefined ? [] : [split.fix];
}

/** Fixes for one mistake. A repair takes in its edits from every object, as when only one of them mounts a volume. */
export function fixesFor(occurrences: readonly Occurrence[]): Fix[] {
  const [first] = occurrences;
  if (!first) return [];
  const repaired = (first.violation.repairs ?? []).flatMap(({ title }): Fix[] => {
    const changes = new Map<string, Change>();
    for (const { violation, object } of occurrences) {
      for (const edit of violation.repairs?.find((repair) => repair.title === title)?.edits ?? []) {
        const change = changeFor(edit, object);
        if (!change || change.op === 'splice') return [];
        changes.set(change.op + placeOf(change.at), change);
      }
    }
    return [fix(title, ...changes.values())];
  });
  return [...joiningFixes(first), ...repaired, ...typeFixes(first)];
}
