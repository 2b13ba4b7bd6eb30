import { memoized } from '../model/memo.ts';
import type { ListNode, MapNode, Node, Origin, Source } from '../model/node.ts';
import { parseYaml } from '../yaml/parse.ts';

/** A value's place in the text of one source, whatever a build has since made of it. */
export interface Slot {
  readonly node: Node;
  readonly parent?: MapNode | ListNode;
  readonly key?: Origin;
  /** It stands within brackets. */
  readonly inFlow: boolean;
}

export function isFlow({ type, origin }: Node): boolean {
  return type !== 'scalar' && /[[{]/.test(origin.source.text.charAt(origin.start));
}

export function isBlockScalar({ type, origin }: Node): boolean {
  return type === 'scalar' && origin.end > origin.start && /[|>]/.test(origin.source.text.charAt(origin.start));
}

export function childrenOf({ node, inFlow }: Slot): Slot[] {
  if (node.type === 'scalar') return [];
  const place = { parent: node, inFlow: inFlow || isFlow(node) };
  const children: Slot[] =
    node.type === 'list'
      ? node.items.map((item) => ({ ...place, node: item }))
      : [...node.entries.values()].map((entry) => ({ ...place, ...entry }));
  return children.sort((a, b) => startOf(a) - startOf(b));
}

export function startOf(slot: Slot): number {
  return (slot.key ?? slot.node.origin).start;
}

/** Just after the last character of the value. The parser's own range also takes in blank lines and comments. */
export function endOf(slot: Slot): number {
  const { node, key } = slot;
  const { source, start, end } = node.origin;
  // An alias stands for a value that was written earlier.
  if (key && start < key.start)
    return key.end + (/^\s*:\s*\*[^\s,\]}]+/.exec(source.text.slice(key.end))?.[0].length ?? 0);
  const last = isFlow(node) ? undefined : childrenOf(slot).at(-1);
  return last ? endOf(last) : start + source.text.slice(start, end).trimEnd().length;
}

interface SlotIndex {
  readonly byValue: Map<string, Slot>;
  readonly byKey: Map<number, Slot>;
}

const spanOf = ({ type, origin }: Node): string => `${type}:${origin.start}:${origin.end}`;

const indexOf = memoized((source: Source): SlotIndex => {
  const index: SlotIndex = { byValue: new Map(), byKey: new Map() };
  const visit = (slot: Slot): void => {
    if (slot.key && !index.byKey.has(slot.key.start)) index.byKey.set(slot.key.start, slot);
    if (index.byValue.has(spanOf(slot.node))) return;
    index.byValue.set(spanOf(slot.node), slot);
    childrenOf(slot).forEach(visit);
  };
  for (const node of parseYaml(source, 'kustomize').documents) visit({ node, inFlow: false });
  return index;
});

export function slotOfValue(node: Node): Slot | undefined {
  return indexOf(node.origin.source).byValue.get(spanOf(node));
}

export function slotOfKey(key: Origin): Slot | undefined {
  return indexOf(key.source).byKey.get(key.start);
}
