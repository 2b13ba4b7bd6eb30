import type { Finding, Location, ObjectChange, Review, ReviewedInstallation } from '../model/review.ts';
import { code, counted } from '../model/wording.ts';
import { codeBlock, inertMessage, inertText, patchBlock } from './markdown-text.ts';
import { HIDDEN_PATCH, headline, reachPhrase, releasePhrase } from './phrases.ts';

export interface MarkdownOptions {
  readonly maxBytes: number;
  /** The address of a place in the reviewed revision. */
  readonly linkTo?: (location: Location) => string;
}

interface Section {
  readonly title: string;
  /** What one item is, for saying how many were left out. */
  readonly noun: string;
  readonly items: readonly string[];
  readonly separator: string;
}

const LABELS = { error: '❌ **Error**', warning: '⚠️ **Warning**', notice: 'ℹ️ **Notice**' } as const;
const MAX_DIFF_LINES = 120;
/** Room kept for each section's heading and its count of what was left out. */
const SECTION_RESERVE = 120;

function placeOf(location: Location, linkTo: MarkdownOptions['linkTo']): string {
  const text = code(`${location.file}:${location.line}`);
  return linkTo
    ? `[${text}](${linkTo(location).replace(/[\s()<>]/g, (c) => `%${c.charCodeAt(0).toString(16).padStart(2, '0')}`)})`
    : text;
}

function findingInFull(finding: Finding, { linkTo }: MarkdownOptions): string {
  const { fix } = finding;
  const parts = [
    `${LABELS[finding.severity]} at ${placeOf(finding, linkTo)} · ${code(finding.rule)}`,
    inertMessage(`${finding.message} ${reachPhrase(finding)}`.trim()),
  ];
  if (fix && !fix.patches.length) parts.push(`Fix: ${inertMessage(fix.title)}. ${HIDDEN_PATCH}`);
  else if (fix) parts.push(`Fix: ${inertMessage(fix.title)}.`, patchBlock(fix.patches));
  return parts.join('\n\n');
}

function findingInBrief(finding: Finding, detail: string, linkTo?: MarkdownOptions['linkTo']): string {
  return `- ${finding.severity} ${code(finding.rule)} at ${placeOf(finding, linkTo)}: ${detail}`;
}

function installationItem(installation: ReviewedInstallation): string {
  const { label, change, impact = [] } = installation;
  const state = change && change !== 'changed' ? ` (${change})` : '';
  return [
    `- ${code(label)}${state}: ${inertMessage(releasePhrase(installation))}`,
    ...impact.map((line) => `  - ${inertMessage(line)}`),
  ].join('\n');
}

function diffLines({ object, change, diff }: ObjectChange): string[] {
  const name = object.replace(/\s/g, ' ');
  if (change !== 'changed') return [`${change === 'added' ? '+' : '-'} ${name} (${change})`];
  const lines = diff.split('\n');
  const cut = lines.length - MAX_DIFF_LINES;
  return [`# ${name}`, ...lines.slice(0, MAX_DIFF_LINES), ...(cut > 0 ? [`# … and ${counted(cut, 'more line')}`] : [])];
}

function diffItem({ label, objects = [] }: ReviewedInstallation): string[] {
  return objects.length ? [`${code(label)}\n\n${codeBlock(objects.flatMap(diffLines), 'diff')}`] : [];
}

/** The most important come first, since they have the first claim on the space. */
function sectionsOf(review: Review, options: MarkdownOptions): Section[] {
  const blocks = (title: string, noun: string, items: readonly string[]): Section => ({
    title,
    noun,
    items,
    separator: '\n\n',
  });
  const list = (title: string, noun: string, items: readonly string[]): Section => ({
    title,
    noun,
    items,
    separator: '\n',
  });
  const { linkTo } = options;
  return [
    list(
      'Notes',
      'note',
      review.notes.map((note) => `- ${inertMessage(note)}`),
    ),
    blocks(
      'Findings',
      'finding',
      review.findings.map((finding) => findingInFull(finding, options)),
    ),
    list(
      'Not checked',
      'file',
      review.notChecked.map(({ file, reason }) => `- ${code(file)}: ${inertMessage(reason)}`),
    ),
    list('Installations', 'installation', review.installations.map(installationItem)),
    blocks('Rendered diff', 'diff', review.installations.flatMap(diffItem)),
    list(
      'Already at the merge base',
      'finding',
      review.existing.map((each) => findingInBrief(each, inertMessage(each.message), linkTo)),
    ),
    list(
      'Fixed by this change',
      'finding',
      review.fixed.map((each) => findingInBrief(each, code(each.path))),
    ),
    list(
      'Waived',
      'finding',
      review.waived.map((each) => findingInBrief(each, inertText(each.reason), linkTo)),
    ),
  ].filter(({ items }) => items.length);
}

/** The summary of a review. Whole items are left out, and counted, to keep it within `maxBytes`. */
export function markdownReport(review: Review, options: MarkdownOptions): string {
  const parts = [`## ${review.blocks ? 'Blocked' : 'Passed'}: ${headline(review)}`];
  const sections = sectionsOf(review, options);
  let room = options.maxBytes - Buffer.byteLength(parts.join('')) - sections.length * SECTION_RESERVE;
  for (const [index, { title, noun, items, separator }] of sections.entries()) {
    // No section may take all the room from those after it.
    let share = index === sections.length - 1 ? room : room * 0.75;
    const shown = items.filter((item) => {
      const size = Buffer.byteLength(item) + separator.length;
      if (size > share) return false;
      [share, room] = [share - size, room - size];
      return true;
    });
    const omitted = items.length - shown.length;
    parts.push(
      `### ${title}`,
      shown.join(separator),
      omitted ? `_${counted(omitted, `more ${noun}`)} did not fit._` : '',
    );
  }
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
