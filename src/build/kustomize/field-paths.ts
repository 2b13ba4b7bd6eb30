import { generatedNode, listNode, type Node, type Origin, withNode } from '../../model/node.ts';
import { valueAt } from '../../model/value.ts';
import { wholeMatcher } from './select.ts';

/** Splits a path such as `spec.extra_settings.[setting=A.B].value` or `metadata.labels.[a.b/c]`. */
export function splitFieldPath(path: string): string[] {
  return (path.match(/\[[^\]]*\](?=\.|$)|(?:\\\.|[^.])+/g) ?? []).map((step) =>
    /^\[[^=]*\]$/.test(step) ? step.slice(1, -1) : step.replaceAll('\\.', '.'),
  );
}

const conditionOf = (step: string): string[] | undefined => /^\[([^=]*)=(.*)\]$/s.exec(step)?.slice(1);

function itemTest(step: string): (item: Node, index: number) => boolean {
  const [key, pattern] = conditionOf(step) ?? [];
  if (key === undefined) return (_, index) => step === '*' || step === String(index);
  // Kustomize searches for the pattern anywhere in the value.
  const matches = /^[\w-]*$/.test(pattern ?? '')
    ? (text: string): boolean => text.includes(pattern ?? '')
    : wholeMatcher(`.*(?:${pattern}).*`);
  return (item) => {
    const value = key ? valueAt(item.value, [key]) : item.value;
    return value !== undefined && matches(String(value));
  };
}

/** The field that a source's path names. Unlike a target's, its conditions compare whole values. */
export function fieldAt(root: Node, steps: readonly string[]): Node | undefined {
  let node: Node | undefined = root;
  for (const step of steps) {
    const [key, wanted] = conditionOf(step) ?? [];
    if (node?.type !== 'list') node = node?.type === 'map' ? node.entries.get(step)?.node : undefined;
    else if (key === undefined) node = step === '-' ? node.items.at(-1) : node.items[Number(step)];
    else node = node.items.find((item) => String(key ? valueAt(item.value, [key]) : item.value) === wanted);
  }
  return node;
}

interface FieldEdit {
  /** Where to blame the fields that are created on the way. Without it, none is. */
  readonly create: Origin | undefined;
  /** `rest` is what remains of a path that goes on inside a string. */
  update(old: Node | undefined, rest: readonly string[]): Node | undefined;
}

/** Edits every field that a target's path matches. */
export function editFields(node: Node | undefined, steps: readonly string[], edit: FieldEdit): Node | undefined {
  const [step, ...rest] = steps;
  if (!node && !edit.create) return node;
  if (step === undefined || (node?.type === 'scalar' && node.value !== null)) return edit.update(node, steps) ?? node;
  const [key, wanted = ''] = conditionOf(step) ?? [];
  const indexes = key !== undefined || /^(?:\*|\d+)$/.test(step);
  if (node?.type === 'map' || (node?.type !== 'list' && !indexes)) {
    const old = node?.type === 'map' ? node.entries.get(step) : undefined;
    const child = editFields(old?.node, rest, edit);
    return child === old?.node ? node : withNode(node, [step], child, old?.key);
  }
  const old = node?.type === 'list' ? node.items : [];
  const matches = itemTest(step);
  const items = old.map((item, index) => (matches(item, index) ? (editFields(item, rest, edit) ?? item) : item));
  if (edit.create && !old.some(matches) && (key !== undefined || step === String(old.length))) {
    const added = editFields(key ? generatedNode({ [key]: wanted }, edit.create) : undefined, rest, edit);
    if (added) items.push(added);
  }
  const origin = node?.origin ?? edit.create;
  return origin && items.some((item, index) => item !== old[index]) ? listNode(items, origin) : node;
}
