import { styleText } from 'node:util';
import type { Finding, Review, ReviewedInstallation } from '../model/review.ts';
import { HIDDEN_PATCH, headline, patchLines, reachPhrase, releasePhrase } from './phrases.ts';

export interface TerminalOptions {
  readonly colour: boolean;
  readonly columns: number;
}

type Style = Parameters<typeof styleText>[0];
type Paint = (style: Style, text: string) => string;

const COLOURS = { error: 'red', warning: 'yellow', notice: 'cyan' } as const;
const DIFF_COLOURS: Readonly<Record<string, Style>> = { '+': 'green', '-': 'red', '@': 'cyan' };
const MAX_LISTED_INSTALLATIONS = 10;
const MAX_FRAME_COLUMNS = 200;

/** Text from a repository must not steer the terminal, nor pass for a command to a CI runner that reads the log. */
const printable = (text: string): string =>
  text
    .replaceAll('\t', ' ')
    .replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD')
    .replace(/^(\s*:)(?=:)|##(?=\[|vso\[)/g, '$&\u200B');

function painter({ colour }: TerminalOptions): Paint {
  return (style, text) => (colour ? styleText(style, printable(text), { validateStream: false }) : printable(text));
}

function wrapped(text: string, indent: string, columns: number): string[] {
  const line = new RegExp(`\\S.{0,${Math.max(40, columns - indent.length) - 1}}(?=\\s|$)|\\S+`, 'g');
  return (text.trim().replace(/\s+/g, ' ').match(line) ?? []).map((part) => printable(indent + part));
}

function codeFrame({ excerpt, line, column, endLine, endColumn, severity }: Finding, paint: Paint): string[] {
  if (!excerpt) return [];
  const width = String(excerpt.line + excerpt.lines.length - 1).length;
  return excerpt.lines.flatMap((whole, index) => {
    const [number, text] = [excerpt.line + index, whole.slice(0, MAX_FRAME_COLUMNS)];
    const marker = number >= line && number <= endLine ? paint(COLOURS[severity], '>') : ' ';
    const row = `  ${marker} ${paint('dim', `${String(number).padStart(width)} |`)} ${printable(text)}`.trimEnd();
    const length = Math.min(endColumn, text.length + 1) - column;
    if (number !== line || endLine !== line || length < 1) return [row];
    return [
      row,
      `    ${paint('dim', `${' '.repeat(width)} |`)}${' '.repeat(column)}${paint(COLOURS[severity], '^'.repeat(length))}`,
    ];
  });
}

const diffLine = (line: string, paint: Paint): string => paint(DIFF_COLOURS[line.charAt(0)] ?? 'reset', line);

function findingLines(finding: Finding, paint: Paint, columns: number): string[] {
  const { file, line, column, severity, rule, message, fix } = finding;
  const frame = codeFrame(finding, paint);
  const hidden = fix && !fix.patches.length ? ` ${HIDDEN_PATCH}` : '';
  const isBeside = fix?.patches.length === 1 && fix.patches[0]?.file === file;
  const patch = (fix?.patches ?? []).flatMap(patchLines).slice(isBeside ? 1 : 0);
  return [
    `${paint('bold', `${file}:${line}:${column}`)} ${paint(['bold', COLOURS[severity]], severity)} ${paint('dim', rule)}`,
    ...wrapped(`${message} ${reachPhrase(finding)}`, '  ', columns),
    ...(frame.length ? ['', ...frame] : []),
    ...(fix
      ? [
          '',
          ...wrapped(`Fix: ${fix.title}.${hidden}`, '  ', columns),
          ...patch.map((text) => `    ${diffLine(text, paint)}`),
        ]
      : []),
  ];
}

function installationLines(installation: ReviewedInstallation, columns: number): string[] {
  const { label, change, impact = [] } = installation;
  const state = change && change !== 'changed' ? ` (${change})` : '';
  return [
    ...wrapped(`${label}${state}: ${releasePhrase(installation)}`, '  ', columns),
    ...impact.flatMap((line) => wrapped(line, '    ', columns)),
  ];
}

const joined = (blocks: readonly (readonly string[])[]): string =>
  `${blocks
    .filter((lines) => lines.length)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;

/** `applied` are the findings that `--fix` has just removed. */
export function terminalReport(review: Review, options: TerminalOptions, applied: readonly Finding[] = []): string {
  const paint = painter(options);
  const { columns } = options;
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length ? [paint('bold', title), ...lines] : [];
  const list = (title: string, items: readonly string[]): string[] =>
    section(
      title,
      items.flatMap((item) => wrapped(item, '  ', columns)),
    );
  const brief = ({ file, line, severity, rule }: Finding): string => `${file}:${line} ${severity} ${rule}`;
  const shown = review.installations.slice(0, MAX_LISTED_INSTALLATIONS);
  const others = review.installations.length - shown.length;
  const fixable = review.findings.filter(({ fix }) => fix).length;
  const verdict = paint(
    ['bold', review.blocks ? 'red' : 'green'],
    `${review.blocks ? 'Blocked' : 'Passed'}: ${headline(review)}.`,
  );
  return joined([
    list(
      'Applied',
      applied.map(({ file, line, fix }) => `${file}:${line} ${fix?.title}`),
    ),
    ...review.findings.map((finding) => findingLines(finding, paint, columns)),
    list('Already at the merge base', review.existing.map(brief)),
    list('Fixed by this change', review.fixed.map(brief)),
    list(
      'Waived',
      review.waived.map((finding) => `${brief(finding)}: ${finding.reason}`),
    ),
    list(
      'Not checked',
      review.notChecked.map(({ file, reason }) => `${file}: ${reason}`),
    ),
    list('Notes', review.notes),
    section('Reviewed', [
      ...shown.flatMap((each) => installationLines(each, columns)),
      ...(others ? [`  and ${others} more`] : []),
    ]),
    [verdict + (fixable ? ` Run again with --fix to apply ${fixable} ${fixable === 1 ? 'fix' : 'fixes'}.` : '')],
  ]);
}

/** How the rendered objects change, installation by installation. */
export function terminalDiff({ installations, notChecked }: Review, options: TerminalOptions): string {
  const paint = painter(options);
  const changed = installations.filter(({ change }) => change !== 'unchanged');
  const blocks = changed.flatMap((installation) => [
    installationLines(installation, options.columns).map((line) => line.slice(2)),
    ...(installation.objects ?? []).map(({ object, change, diff }) => [
      paint('bold', `${object} (${change})`),
      ...diff.split('\n').map((line) => diffLine(line, paint)),
    ]),
  ]);
  const gaps = notChecked.flatMap(({ file, reason }) =>
    wrapped(`Not checked: ${file}: ${reason}`, '', options.columns),
  );
  return joined([...(changed.length ? blocks : [['Nothing that the operator would create changes.']]), gaps]);
}
