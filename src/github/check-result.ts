import type { Finding, Location, Review } from '../model/review.ts';
import { code, counted } from '../model/wording.ts';
import { markdownReport } from '../report/markdown.ts';
import { inertMessage } from '../report/markdown-text.ts';
import { headline } from '../report/phrases.ts';
import { ACCEPT_BUTTON, type Acceptance, canRecord, recordOf, riskOf } from './acceptance.ts';
import type { Annotation, Result } from './check-runs.ts';
import type { Subject } from './standing.ts';

/** GitHub's limit is 65,535 bytes. */
const MAX_SUMMARY_BYTES = 60_000;
const MAX_ANNOTATIONS = 500;
const MAX_MESSAGE_LENGTH = 4000;
const LEVELS = { error: 'failure', warning: 'warning', notice: 'notice' } as const;

export const ACCEPT_HINT =
  'To merge this on purpose, a maintainer or an admin can press **Accept risk**. The summary records who did, and the next push voids it.';

export interface Verdict {
  readonly subject: Subject;
  /** With the accepted errors listed as waived. */
  readonly review: Review;
  readonly acceptedErrors: number;
}

export interface Presentation {
  /** The address under which the commit's files are shown. */
  readonly filesUrl?: string;
  /** The findings that an inline comment shows, and so need no annotation. */
  readonly inline: ReadonlySet<string>;
  readonly accepted: readonly Acceptance[];
  readonly offersButton: boolean;
}

function annotationOf({ file, line, endLine, severity, rule, message, fix }: Finding): Annotation {
  const hint = fix ? `\nFix: ${fix.title}.${fix.patches.length ? " The check's summary has the patch." : ''}` : '';
  return {
    path: file,
    start_line: line,
    end_line: Math.max(line, endLine),
    annotation_level: LEVELS[severity],
    title: rule.slice(0, 255),
    message: message.slice(0, MAX_MESSAGE_LENGTH) + hint,
  };
}

function summaryOf(verdicts: readonly Verdict[], filesUrl: string | undefined): string {
  const linkTo = ({ file, line }: Location): string =>
    `${filesUrl}/${file.split('/').map(encodeURIComponent).join('/')}#L${line}`;
  // The worst come first, and there is no room for dozens.
  const shown = verdicts.slice(0, 5);
  const reports = shown.map(({ subject, review }) => {
    const heading = verdicts.length > 1 ? `# Pull request ${subject.pull}, into ${code(subject.baseBranch)}\n\n` : '';
    const maxBytes = MAX_SUMMARY_BYTES / shown.length - Buffer.byteLength(heading);
    return heading + markdownReport(review, { maxBytes, linkTo: filesUrl ? linkTo : undefined });
  });
  const preface = `${verdicts.length} open pull requests share this commit and its check, so the worst result stands.\n`;
  return [...(verdicts.length > 1 ? [preface] : []), ...reports].join('\n');
}

/** A check belongs to a commit, so it gives the worst of the verdicts on all that is proposed with that commit. */
export function resultOf(unordered: readonly [Verdict, ...Verdict[]], presentation: Presentation): Result {
  const { filesUrl, inline, accepted } = presentation;
  const verdicts = unordered.toSorted((a, b) => Number(b.review.blocks) - Number(a.review.blocks));
  const { review: worst } = verdicts[0] as Verdict;
  const findings = new Map(verdicts.flatMap(({ review }) => review.findings.map((each) => [each.fingerprint, each])));
  const blocking = verdicts.flatMap(({ subject, review }) =>
    review.findings.filter(({ severity }) => severity === 'error').map((finding) => riskOf(subject, finding)),
  );
  const excused = verdicts.reduce((sum, { acceptedErrors }) => sum + acceptedErrors, 0);
  const hasButton = worst.blocks && presentation.offersButton && canRecord(accepted, blocking);
  return {
    conclusion: worst.blocks ? 'failure' : 'success',
    output: {
      title: excused && !worst.blocks ? `Risk accepted for ${counted(excused, 'error')}` : headline(worst),
      summary: summaryOf(verdicts, filesUrl),
      text: hasButton ? recordOf(accepted, blocking, ACCEPT_HINT) : recordOf(accepted),
    },
    annotations: [...findings.values()]
      .filter(({ fingerprint }) => !inline.has(fingerprint))
      .slice(0, MAX_ANNOTATIONS)
      .map(annotationOf),
    buttons: hasButton ? [ACCEPT_BUTTON] : undefined,
  };
}

/** A review that could not finish fails. It has no button, since nobody has seen what they would accept. */
export function unfinishedResult(reason: string, retry: boolean, text: string): Result {
  const next = retry ? 'It will be tried again, or you can press **Re-run**.' : 'Push a change or press **Re-run**.';
  const summary = `## Not reviewed\n\n${inertMessage(reason.slice(0, MAX_MESSAGE_LENGTH))}\n\nThis is no verdict on the change. ${next}\n`;
  return { conclusion: 'failure', output: { title: 'The review could not finish', summary, text }, retry };
}

export function supersededResult(text: string): Result {
  const summary = 'The pull request changed before this review ended. A newer run has the verdict.';
  return { conclusion: 'cancelled', output: { title: 'Superseded', summary, text }, retry: true };
}
