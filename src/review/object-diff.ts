import { isDeepStrictEqual } from 'node:util';
import { lazyLibrary } from '../model/lazy.ts';
import type { RenderedObject } from '../model/rendering.ts';
import type { ObjectChange } from '../model/review.ts';
import { stringAt } from '../model/value.ts';
import { redactedObject } from '../redact/values.ts';
import { formatBlock } from '../yaml/format.ts';

const diffLibrary = lazyLibrary<typeof import('diff')>('diff');

const nameOf = ({ value }: RenderedObject): string =>
  `${stringAt(value, ['kind'])} ${stringAt(value, ['metadata', 'name'])}`;
const yamlOf = (object: RenderedObject | undefined): string => (object ? formatBlock(redactedObject(object)) : '');

/** The keys that enclose a line, such as `spec.template.spec.containers`. */
function enclosingKeys(lines: readonly string[], index: number): string {
  const indentOf = (line: string | undefined): number => line?.search(/[^ -]/) ?? 0;
  const keys: string[] = [];
  for (let above = index - 1, indent = indentOf(lines[index]); above >= 0 && indent > 0; above -= 1) {
    const key = /^[ -]*([^\s:]+):(?: \|\S*)?$/.exec(lines[above] ?? '')?.[1];
    if (!key || indentOf(lines[above]) >= indent) continue;
    keys.unshift(key);
    indent = indentOf(lines[above]);
  }
  return keys.join('.');
}

function hunksOf(before: string, after: string): string {
  const lines = after.split('\n');
  return diffLibrary()
    .structuredPatch('', '', before, after, '', '', { context: 2 })
    .hunks.flatMap((hunk) => {
      const firstChange = hunk.newStart - 1 + hunk.lines.findIndex((line) => !line.startsWith(' '));
      return [`@@ ${enclosingKeys(lines, firstChange)}`.trimEnd(), ...hunk.lines];
    })
    .join('\n');
}

/** How rendered objects change. An added or removed one has an empty diff unless `wholeObjects` is set. */
export function diffObjects(
  before: readonly RenderedObject[],
  after: readonly RenderedObject[],
  wholeObjects: boolean,
): ObjectChange[] {
  const [earlier, later] = [before, after].map((objects) => new Map(objects.map((object) => [nameOf(object), object])));
  return [...new Set([...after, ...before].map(nameOf))].flatMap((object): ObjectChange[] => {
    const [old, current] = [earlier?.get(object), later?.get(object)];
    if (old && current && isDeepStrictEqual(old.value, current.value)) return [];
    const change = !old ? 'added' : current ? 'changed' : 'removed';
    if (change !== 'changed' && !wholeObjects) return [{ object, change, diff: '' }];
    return [
      { object, change, diff: hunksOf(yamlOf(old), yamlOf(current)) || '@@ only a credential, or the order of keys' },
    ];
  });
}
