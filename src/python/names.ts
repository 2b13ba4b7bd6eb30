import { commaSeparated, type SyntaxNode } from './tree.ts';

const BUILT_INS: ReadonlySet<string> = new Set(
  `abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile complex copyright
  credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash
  help hex id input int isinstance issubclass iter len license list locals map max memoryview min next object oct open
  ord pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type
  vars zip Ellipsis NotImplemented`.split(/\s+/),
);

export function isBuiltIn(name: string): boolean {
  return BUILT_INS.has(name) || /^__\w+__$|^[A-Z]\w*(?:Error|Warning)$|^(?:Base)?Exception$/.test(name);
}

export interface Names {
  /** Names that the text reads and does not define itself, in order. */
  readonly read: readonly SyntaxNode[];
  /** Names that later statements can read. `*` stands for all that an `import *` may bring. */
  readonly defined: readonly string[];
}

const isName = ({ type }: SyntaxNode): boolean => type === 'VariableName';

/** The names that a target binds. `a[0]` and `a.b` bind none. */
function targetsOf(node: SyntaxNode): SyntaxNode[] {
  return isName(node) ? [node] : node.type === 'MemberExpression' ? [] : node.children.flatMap(targetsOf);
}

function importedBy({ children }: SyntaxNode): string[] {
  const list = children.slice(children.findIndex(({ type }) => type === 'import') + 1);
  return commaSeparated(list).map((words) => (words.at(-2)?.type === 'as' ? words.at(-1) : words[0])?.text ?? '');
}

/** Names that hold only within the text: loop variables, parameters, and what follows `as`, `def` or `class`. */
function localsOf({ type, children }: SyntaxNode): SyntaxNode[] {
  if (type === 'ParamList') return commaSeparated(children).flatMap((words) => words.find(isName) ?? []);
  let inLoopHead = false;
  return children.flatMap((child, index) => {
    if (child.type === 'for' || child.type === 'in') inLoopHead = child.type === 'for';
    const binds =
      inLoopHead || /^(?:as|def|class)$/.test(children[index - 1]?.type ?? '') || children[index + 1]?.text === ':=';
    return binds ? targetsOf(child) : [];
  });
}

/** Scopes are merged, so a name may be taken for defined when it is not, but never the reverse. */
export function namesIn(nodes: readonly SyntaxNode[]): Names {
  const notRead = new Set<SyntaxNode>();
  const definedFrom = new Map<string, number>();
  const define = (name: string, offset: number): void =>
    void definedFrom.set(name, Math.min(offset, definedFrom.get(name) ?? offset));
  const hasFunctions = nodes.some(({ type }) => type === 'FunctionDefinition' || type === 'LambdaExpression');
  for (const node of nodes) {
    const { type, children, start, text } = node;
    if (type === 'ImportStatement') {
      for (const child of children) notRead.add(child);
      for (const name of importedBy(node)) define(name, start);
      continue;
    }
    for (const local of localsOf(node)) define(local.text, 0);
    if (type === 'ArgList')
      for (const [first, second] of commaSeparated(children)) if (first && second?.text === '=') notRead.add(first);
    if (type !== 'AssignStatement') continue;
    const last = children.findLastIndex((child) => child.type === 'AssignOp');
    for (const target of children.slice(0, Math.max(last, 0)).flatMap(targetsOf)) {
      notRead.add(target);
      define(target.text, start + text.length);
    }
  }
  const isRead = (node: SyntaxNode): boolean =>
    isName(node) &&
    !notRead.has(node) &&
    node.start < Math.min(definedFrom.get(node.text) ?? Infinity, definedFrom.get('*') ?? Infinity);
  // A function's body runs later, if at all, so the names in it prove nothing.
  return { read: hasFunctions ? [] : nodes.filter(isRead), defined: [...definedFrom.keys()] };
}
