import { isDeepStrictEqual } from 'node:util';
import { listNode, type Node, nodeAt, type Origin, withNode } from '../../model/node.ts';
import { type Path, stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';

/** The new document, or why the operation cannot be applied. */
type Patched = Node | string;

/** Resolves a JSON Pointer as far as its parent, which must exist. In a list, `-` is the place after the last item. */
function locate(root: Node, pointer: string | undefined): Path | undefined {
  if (!pointer?.includes('/')) return pointer === '' ? [] : undefined;
  const path: (string | number)[] = [];
  let parent: Node | undefined = root;
  for (const token of pointer.split('/').slice(1)) {
    let step: string | number = token.replaceAll('~1', '/').replaceAll('~0', '~');
    if (parent?.type === 'list') {
      const { length } = parent.items;
      if (!/^(?:-|-?\d+)$/.test(token)) return undefined;
      step = token === '-' ? length : Number(token) < 0 ? length + Number(token) : Number(token);
      if (step < 0 || step > length) return undefined;
    } else if (parent?.type !== 'map') return undefined;
    path.push(step);
    parent = nodeAt(parent, [step]);
  }
  return path;
}

function insert(root: Node, path: Path, node: Node, key: Origin): Node {
  const parent = nodeAt(root, path.slice(0, -1));
  const index = path.at(-1);
  const inserted =
    parent?.type === 'list' && typeof index === 'number'
      ? withNode(root, path.slice(0, -1), listNode(parent.items.toSpliced(index, 0, node), parent.origin))
      : withNode(root, path, node, key);
  return inserted ?? root;
}

/** One operation of RFC 6902, with kustomize's leniency: `replace` may name a key that is absent. */
export function applyOperation(root: Node, operation: Node): Patched {
  const op = stringAt(operation.value, ['op']);
  const pointer = stringAt(operation.value, ['path']);
  const key = (nodeAt(operation, ['path']) ?? operation).origin;
  const value = nodeAt(operation, ['value']) ?? { type: 'scalar', value: null, origin: key };
  const absent = (where: string | undefined): string => `${code(where ?? '')} does not exist`;

  if (op === 'move' || op === 'copy') {
    const origin = stringAt(operation.value, ['from']);
    const from = locate(root, origin);
    const moved = from && nodeAt(root, from);
    if (!from || !moved) return absent(origin);
    const rest = op === 'move' ? withNode(root, from, undefined) : root;
    const path = rest && locate(rest, pointer);
    return rest && path ? insert(rest, path, moved, key) : absent(pointer);
  }
  const path = locate(root, pointer);
  if (!path) return op === 'add' ? `the parent of ${absent(pointer)}` : absent(pointer);
  const old = nodeAt(root, path);
  switch (op) {
    case 'add':
      return insert(root, path, value, key);
    case 'replace':
      return old || typeof path.at(-1) === 'string' ? (withNode(root, path, value, key) ?? root) : absent(pointer);
    case 'remove':
      return (old && withNode(root, path, undefined)) ?? absent(pointer);
    case 'test':
      return isDeepStrictEqual(old?.value ?? null, value.value) ? root : `the test of ${code(pointer)} fails`;
    default:
      return `${code(op)} is not an operation`;
  }
}
