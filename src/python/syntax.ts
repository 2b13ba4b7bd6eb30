import { commaSeparated, ERROR, type SyntaxNode } from './tree.ts';

// The parser is built for editors and lets through some things that Python refuses. These checks add them.

const DIGITS = String.raw`\d(?:_?\d)*`;
const FLOAT = String.raw`(?:${DIGITS}\.(?:${DIGITS})?|\.${DIGITS}|${DIGITS}(?=[ej]))(?:e[-+]?${DIGITS})?j?`;
const NUMBER = new RegExp(
  String.raw`^(?:0(?:_?0)*|[1-9](?:_?\d)*|0x(?:_?[\da-f])+|0o(?:_?[0-7])+|0b(?:_?[01])+|${FLOAT})$`,
  'i',
);
const STRING = /^(?<prefix>r?[bf]|[bf]?r|u|)(?<quote>"""|'''|"|')(?<body>(?:\\[\s\S]|(?!\k<quote>)[^\\])*)\k<quote>$/i;
const KEYWORDS = new Set(
  `and as assert async await break class continue def del elif else except finally for from global if import in is
  lambda nonlocal not or pass raise return try while with yield`.split(/\s+/),
);
const isName = (text: string): boolean => /^[\p{XID_Start}_]\p{XID_Continue}*$/u.test(text) && !KEYWORDS.has(text);

const UNPARSABLE = 'it is a syntax error';

function stringFault({ text }: SyntaxNode): string | undefined {
  const { prefix = '', quote, body = '' } = STRING.exec(text)?.groups ?? {};
  const unescaped = body.replace(/\\[\s\S]/g, '');
  if (!quote || (quote.length === 1 && unescaped.includes('\n'))) return 'a string is not closed';
  const isBytes = /b/i.test(prefix);
  if (isBytes && /\P{ASCII}/u.test(body)) return 'a bytes literal holds a character that is not ASCII';
  const broken = isBytes
    ? /\\x(?![\da-f]{2})/i
    : /\\(?:x(?![\da-fA-F]{2})|u(?![\da-fA-F]{4})|U(?!00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|N(?!\{[^}]+\}))/;
  return !/r/i.test(prefix) && broken.test(body.replaceAll('\\\\', '__'))
    ? 'a backslash starts an invalid escape'
    : undefined;
}

function argumentFault({ children }: SyntaxNode): string | undefined {
  const keywords = new Set<string>();
  for (const [first, second] of commaSeparated(children)) {
    const keyword = second?.text === '=' ? first?.text : first?.type === '**' ? '**' : undefined;
    if (keyword && keyword !== '**' && keywords.has(keyword)) return 'a keyword argument is repeated';
    if (keyword) keywords.add(keyword);
    else if (first?.type === '*' ? keywords.has('**') : keywords.size) return 'a positional argument follows a keyword';
  }
  return undefined;
}

function isAssignable(node: SyntaxNode): boolean {
  if (/^(?:Tuple|Array|Parenthesized)Expression$/.test(node.type))
    return commaSeparated(node.children).flat().every(isAssignable);
  return /^(?:VariableName|MemberExpression|AssignOp|TypeDef|[,*])$/.test(node.type);
}

function assignmentFault({ children }: SyntaxNode): string | undefined {
  const last = children.findLastIndex(({ type }) => type === 'AssignOp');
  if (!children.slice(0, Math.max(last, 0)).every(isAssignable)) return 'what stands before `=` is not a name';
  return children[last + 1]?.type === '*' && children.length === last + 3 ? UNPARSABLE : undefined;
}

const CHECKS: Readonly<Record<string, (node: SyntaxNode) => string | undefined>> = {
  [ERROR]: () => UNPARSABLE,
  String: stringFault,
  Number: ({ text }) => (NUMBER.test(text) ? undefined : 'a number has a leading zero or a stray character'),
  VariableName: ({ text }) => (isName(text) ? undefined : UNPARSABLE),
  PropertyName: ({ text }) => (isName(text) && !/^(?:True|False|None)$/.test(text) ? undefined : UNPARSABLE),
  CompareOp: ({ text }) => (text === '<>' ? UNPARSABLE : undefined),
  MemberExpression: ({ text }) => (/^\d[\d_]*\.[^\d.]/.test(text) ? UNPARSABLE : undefined),
  ArgList: argumentFault,
  AssignStatement: assignmentFault,
  ContinuedString: ({ children }) =>
    new Set(children.map(({ text }) => /^r?b/i.test(text))).size > 1 ? 'bytes and text are joined' : undefined,
};

/** Why Python would refuse the text, as a clause that does not quote it. */
export function syntaxFault(nodes: readonly SyntaxNode[]): string | undefined {
  for (const node of nodes) {
    const fault = CHECKS[node.type]?.(node);
    if (fault) return fault;
  }
  return undefined;
}
