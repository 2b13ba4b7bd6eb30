import type { Change } from '../model/fix.ts';
import { append } from '../model/groups.ts';
import type { Origin, Source } from '../model/node.ts';
import type { Patch } from '../model/review.ts';
import type { Tree } from '../model/tree.ts';
import { lineEnd, lineStart, positionOf } from '../yaml/lines.ts';
import { fileSplices } from './changes.ts';
import { type Splice, spliced } from './splice.ts';

/** Edits this close together become one patch, since GitHub applies one suggestion at a time. */
const MERGE_DISTANCE = 4;

function neighbourhoods(source: Source, splices: readonly Splice[]): Splice[][] {
  const groups: Splice[][] = [];
  let lastLine = -Infinity;
  for (const splice of splices.toSorted((a, b) => a.start - b.start)) {
    if (positionOf(source, splice.start).line > lastLine + MERGE_DISTANCE) groups.push([]);
    groups.at(-1)?.push(splice);
    lastLine = Math.max(lastLine, positionOf(source, splice.end).line);
  }
  return groups;
}

function patchOf(source: Source, splices: readonly Splice[]): Patch | undefined {
  const { text, file } = source;
  const first = Math.min(...splices.map((splice) => splice.start));
  const start = lineStart(text, Math.min(first, text.length - 1));
  const end = lineEnd(text, Math.max(...splices.map((splice) => splice.end)));
  const removed = text.slice(start, end).split('\n');
  const added = spliced(text, splices, start, end)?.split('\n');
  if (!added) return undefined;
  // What follows a final newline is no line.
  if (end === text.length && text.endsWith('\n')) {
    removed.pop();
    if (added.at(-1) === '') added.pop();
  }
  let { line } = positionOf(source, start);
  while (removed.length > 1 && removed.at(-1) === added.at(-1)) for (const lines of [removed, added]) lines.pop();
  for (; removed.length > 1 && removed[0] === added[0]; line += 1) for (const lines of [removed, added]) lines.shift();
  return { file, line, endLine: line + removed.length - 1, removed, added };
}

/** The fewest whole lines that make the changes, or undefined if they cannot be made. */
export function patchesFor(changes: readonly Change[], near: Origin): Patch[] | undefined {
  const patches = [...(fileSplices(changes, near) ?? [])].flatMap(([source, splices]) =>
    neighbourhoods(source, splices).map((group) => patchOf(source, group)),
  );
  return patches.length && patches.every((patch) => patch !== undefined) ? patches : undefined;
}

/** Collects fixes that can be applied together. */
export class PatchSet {
  private readonly byFile = new Map<string, Patch[]>();

  /** Takes all of a fix's patches, or none if one of them shares a line with a patch taken before. */
  add(patches: readonly Patch[]): boolean {
    const clashes = ({ file, line, endLine }: Patch): boolean =>
      this.byFile.get(file)?.some((other) => other.line <= endLine && line <= other.endLine) ?? false;
    if (patches.some(clashes)) return false;
    for (const patch of patches) append(this.byFile, patch.file, patch);
    return true;
  }

  /** The new text of each patched file. */
  apply(tree: Tree): Map<string, string> {
    return new Map([...this.byFile].map(([file, patches]) => [file, patchedText(tree.read(file), patches)]));
  }
}

/** Keeps the file's byte order mark, and the line ends of the lines that are replaced. */
function patchedText(stored: string, patches: readonly Patch[]): string {
  const mark = stored.startsWith('\uFEFF') ? '\uFEFF' : '';
  const lines = stored.slice(mark.length).split(/(?<=\n|\r(?!\n))/);
  const endOf = (line: string | undefined): string => /\r\n$|[\r\n]$/.exec(line ?? '')?.[0] ?? '';
  for (const { line, endLine, added } of patches.toSorted((a, b) => b.line - a.line)) {
    const between = endOf(lines[line - 1]) || endOf(lines[0]) || '\n';
    lines.splice(line - 1, endLine - line + 1, added.length ? added.join(between) + endOf(lines[endLine - 1]) : '');
  }
  return mark + lines.join('');
}
