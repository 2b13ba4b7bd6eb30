import { lazyLibrary } from '../model/lazy.ts';

const lezer = lazyLibrary<typeof import('@lezer/python')>('@lezer/python');

export interface SyntaxNode {
  readonly type: string;
  readonly start: number;
  readonly text: string;
  readonly children: readonly SyntaxNode[];
}

export const ERROR = '⚠';

/** Every node of a Python text, parents first, without comments. The text is only ever parsed, never run. */
export function syntaxNodes(source: string): SyntaxNode[] {
  const nodes: SyntaxNode[] = [];
  const open: SyntaxNode[][] = [];
  lezer()
    .parser.parse(source)
    .iterate({
      enter({ name, from, to }) {
        const children: SyntaxNode[] = [];
        const node = { type: name, start: from, text: source.slice(from, to), children };
        if (name !== 'Comment') for (const list of [nodes, open.at(-1)]) list?.push(node);
        open.push(children);
      },
      leave: () => void open.pop(),
    });
  return nodes;
}

/** The children of a node, without its brackets, split at the commas. */
export function commaSeparated(children: readonly SyntaxNode[]): SyntaxNode[][] {
  const groups: SyntaxNode[][] = [[]];
  for (const child of children) {
    if (child.type === ',') groups.push([]);
    else if (!'()[]{}'.includes(child.type)) groups.at(-1)?.push(child);
  }
  return groups.filter((group) => group.length);
}
