import type { Severity } from '../model/problem.ts';
import type { Finding, Patch, Review, ReviewedInstallation } from '../model/review.ts';
import { code, counted, listed } from '../model/wording.ts';

// The sentences that the terminal and the Markdown report share.

const SEVERITIES: readonly Severity[] = ['error', 'warning', 'notice'];
const MAX_NAMED_INSTALLATIONS = 3;

/** The verdict in a few words, such as "1 error and 2 warnings". */
export function headline({ findings, installations, notChecked, waived }: Review): string {
  const counts = SEVERITIES.flatMap((severity) => {
    const count = findings.filter((finding) => finding.severity === severity).length;
    return count ? [counted(count, severity)] : [];
  });
  const unchecked = new Set(notChecked.map(({ file }) => file)).size;
  const clean = installations.length
    ? `No ${installations.some(({ change }) => change) ? 'new ' : ''}findings in ${counted(installations.length, 'resource')}`
    : 'No AWX or EDA resource to review';
  return [
    listed(counts) || clean,
    ...(waived.length ? [`${waived.length} waived`] : []),
    ...(unchecked ? [`${counted(unchecked, 'file')} not fully checked`] : []),
  ].join('; ');
}

/** Which release was used, and how that is known. */
export function releasePhrase({ release, rendered, kind }: ReviewedInstallation): string {
  const { version, crdVersion, certainty, declared, at } = release;
  const place = at && code(`${at.file}:${at.line}`);
  const written = declared && `${code(declared)}${place ? ` at ${place}` : ''}`;
  const basis = {
    pinned: `from ${place ?? 'the configuration'}`,
    nearest: `the nearest known to ${written ?? 'the one named'}`,
    assumed: `assumed, as ${written ? `${written} names no fixed release` : 'the repository does not show it'}`,
  }[certainty];
  const crds = crdVersion === version ? '' : ` with the CRDs of ${crdVersion}`;
  const unrendered = /Backup|Restore/.test(kind)
    ? ''
    : '; this release is not rendered, so only the fields were checked';
  return `operator ${version}${crds}, ${basis}${rendered ? '' : unrendered}`;
}

/** Names the installations that a shared line breaks. Empty when there is only one. */
export function reachPhrase({ installations }: Finding): string {
  if (installations.length < 2) return '';
  const named = installations.slice(0, MAX_NAMED_INSTALLATIONS).map(code);
  const others = installations.length - named.length;
  return `Affects ${listed(others ? [...named, `${others} more`] : named)}.`;
}

export const HIDDEN_PATCH =
  'Its lines hold a credential, so the patch is not shown. `awx-policy-bot check --fix` applies it.';

export function patchLines({ file, line, removed, added }: Patch): string[] {
  return [
    `@@ ${file.replace(/\s/g, ' ')}:${line}`,
    ...removed.map((text) => `-${text}`),
    ...added.map((text) => `+${text}`),
  ];
}
