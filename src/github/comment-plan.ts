import type { Finding, Patch, Review } from '../model/review.ts';
import { code, counted } from '../model/wording.ts';
import { codeBlock, inertMessage, patchBlock } from '../report/markdown-text.ts';
import { HIDDEN_PATCH, headline, reachPhrase } from '../report/phrases.ts';
import type { Hunk, Hunks } from './comparison.ts';
import { marked, markerOf, withoutMarker } from './marker.ts';
import type { NewComment, NewReview, Retirement, Thread } from './threads.ts';

/** More open threads than this are noise, and GitHub refuses large reviews. The check has the rest. */
const MAX_OPEN_THREADS = 25;
const MAX_BODY_BYTES = 60_000;
const FIX_HEADING = '\n\n**Fix:** ';

export interface Conversation {
  readonly checkName: string;
  readonly head: string;
  readonly threads: readonly Thread[];
  readonly hunks: Hunks;
}

export interface CommentPlan {
  readonly review?: NewReview;
  readonly retirements: readonly Retirement[];
  /** The findings of `review`, and those that an earlier comment still shows on their line. */
  readonly posted: ReadonlySet<string>;
  readonly standing: ReadonlySet<string>;
}

function hunkAt(hunks: Hunks, file: string, line: number): Hunk | undefined {
  return hunks.get(file)?.find((hunk) => hunk.line <= line && line <= hunk.endLine);
}

/** A suggestion replaces exactly the lines of its comment, which must lie in one hunk. */
function suggestedPatch({ fix }: Finding, hunks: Hunks): Patch | undefined {
  const [patch, another] = fix?.patches ?? [];
  const hunk = patch && hunkAt(hunks, patch.file, patch.line);
  return hunk && !another && patch.endLine <= hunk.endLine ? patch : undefined;
}

function fixText({ fix }: Finding, suggested: Patch | undefined): string {
  if (!fix) return '';
  const patch = suggested ? codeBlock(suggested.added, 'suggestion') : patchBlock(fix.patches);
  return `${FIX_HEADING}${inertMessage(fix.title)}.\n\n${fix.patches.length ? patch : HIDDEN_PATCH}`;
}

function commentOn(finding: Finding, { checkName, head, hunks }: Conversation): NewComment | undefined {
  const suggested = suggestedPatch(finding, hunks);
  // An open thread can block a merge, so a warning gets one only if a click settles it.
  const deservesThread = finding.severity === 'error' || (finding.severity === 'warning' && suggested);
  const { file, line, endLine } = suggested ?? finding;
  const hunk = hunkAt(hunks, file, line);
  if (!deservesThread || finding.nearCredential || !hunk) return undefined;
  const message = inertMessage(`${finding.message} ${reachPhrase(finding)}`.trim());
  const body = marked(
    { check: checkName, finding: finding.fingerprint, commit: head },
    `**${finding.severity === 'error' ? 'Error' : 'Warning'}** · ${code(finding.rule)}\n\n${message}${fixText(finding, suggested)}`,
  );
  if (Buffer.byteLength(body) > MAX_BODY_BYTES) return undefined;
  // GitHub stores the lines that lead up to a comment with it, so only a suggestion spans more than the first.
  return suggested && line < endLine
    ? { path: file, start_line: line, line: endLine, body }
    : { path: file, line, body };
}

/** The fix is dropped, since applying it now would undo someone's work. */
function retirementOf({ commentId, body }: Thread, verb: string, head: string): Retirement {
  const [said] = withoutMarker(body).split(FIX_HEADING);
  const fields = { ...Object.fromEntries(markerOf(body)), fixed: head };
  return { commentId, body: marked(fields, `✅ **${verb}** as of ${head}.\n\n${said}`) };
}

function planRetirements(review: Review, { threads, head }: Conversation): Retirement[] {
  const fingerprints = (findings: readonly Finding[]): Set<string> => new Set(findings.map((each) => each.fingerprint));
  const current = fingerprints(review.findings);
  const excused = fingerprints([...review.existing, ...review.waived]);
  // A finding also disappears while another error keeps its file from being evaluated.
  const failing = new Set(review.findings.filter(({ severity }) => severity === 'error').map(({ file }) => file));
  const unread = new Set(review.notChecked.map(({ file }) => file).filter((file) => failing.has(file)));
  return threads
    .filter(({ isFixed, fingerprint, file }) => !isFixed && !current.has(fingerprint) && !unread.has(file))
    .map((thread) => retirementOf(thread, excused.has(thread.fingerprint) ? 'No longer blocks' : 'Fixed', head));
}

/** Decides what to post and what to mark as fixed. */
export function planComments(review: Review, conversation: Conversation): CommentPlan {
  const { checkName, head, threads } = conversation;
  const retirements = planRetirements(review, conversation);
  const retired = new Set(retirements.map(({ commentId }) => commentId));
  const open = threads.filter((thread) => !thread.isFixed && !thread.isResolved && !retired.has(thread.commentId));
  // A finding that was fixed and has come back is news, unless a person closed its thread.
  const said = new Set(threads.filter((each) => !each.isFixed || each.isResolved).map((each) => each.fingerprint));
  const room = threads.some(({ commit }) => commit === head) ? 0 : MAX_OPEN_THREADS - open.length;

  const comments = new Map<string, NewComment>();
  for (const finding of review.findings) {
    if (comments.size >= room) break;
    const comment = said.has(finding.fingerprint) ? undefined : commentOn(finding, conversation);
    if (comment) comments.set(finding.fingerprint, comment);
  }
  const others = review.findings.length - comments.size;
  const body = marked(
    { check: checkName, commit: head },
    `**${checkName}:** ${headline(review)}. The check has the full report${others ? `, with ${counted(others, 'other finding')}` : ''}.`,
  );
  return {
    review: comments.size ? { commit_id: head, body, comments: [...comments.values()] } : undefined,
    retirements,
    posted: new Set(comments.keys()),
    standing: new Set(open.filter(({ isOutdated }) => !isOutdated).map(({ fingerprint }) => fingerprint)),
  };
}
