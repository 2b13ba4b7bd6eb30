import { fieldsOf } from '../catalogue/index.ts';
import type { Installation } from '../model/installation.ts';
import type { Policy } from '../model/policy.ts';
import { RELEASES } from '../model/releases.ts';
import type { Subject } from '../model/rule.ts';
import { formatPath, mapAt } from '../model/value.ts';
import { isRendered } from '../operators/index.ts';
import { isFromAdmission } from './certainty.ts';
import { evaluate } from './evaluate.ts';
import { type Judgement, judgeInstallation } from './judge.ts';

/** The releases that know the resource's fields, oldest first. Those that are rendered say more, so they are preferred. */
function plausibleReleases({ operator, resource }: Installation): string[] {
  const catalogues = RELEASES[operator].flatMap((release) => {
    const fields = fieldsOf(resource.kind, release);
    return fields ? [{ release, fields: new Set(fields) }] : [];
  });
  const real = Object.keys(mapAt(resource.node.value, ['spec'])).filter((name) =>
    catalogues.some(({ fields }) => fields.has(name)),
  );
  const accepting = catalogues.filter(({ fields }) => real.every((name) => fields.has(name)));
  const releases = (accepting.length ? accepting : catalogues).map(({ release }) => release);
  const rendered = releases.filter((release) => isRendered(resource.kind, release));
  return rendered.length ? rendered : releases;
}

function onRelease(installation: Installation, version: string): Installation {
  const { release, operatorInstall } = installation;
  const crdsArePinned = operatorInstall?.crds?.text === release.crdVersion;
  return {
    ...installation,
    release: { ...release, version, crdVersion: crdsArePinned ? release.crdVersion : version },
  };
}

const placeOf = ({ problem }: Judgement): string => formatPath(problem.at.path);

/** A release that is newer than every known one may well have a field that none of them has. */
function mayBeNewField({ problem }: Judgement, subject: Subject): boolean {
  const unknownField = problem.at.key === true && isFromAdmission(problem, subject);
  return subject.installation.release.certainty === 'nearest' && unknownField && !problem.fixes?.().length;
}

/** Where the release is a guess, an error stands only if the same place fails on every plausible release. */
export function allowForAssumedRelease(
  judgements: readonly Judgement[],
  subject: Subject,
  policy: Policy,
): readonly Judgement[] {
  const { installation } = subject;
  let standing = judgements.filter(({ severity }) => severity === 'error');
  if (installation.release.certainty === 'pinned' || !standing.length) return judgements;
  standing = standing.filter((judgement) => !mayBeNewField(judgement, subject));
  for (const version of plausibleReleases(installation)) {
    if (!standing.length) break;
    if (version === installation.release.version) continue;
    const before = subject.before && {
      ...subject.before,
      installation: onRelease(subject.before.installation, version),
    };
    const errors = judgeInstallation(
      { ...subject, ...evaluate(onRelease(installation, version), policy), before },
      policy,
    );
    const failing = new Set(errors.filter(({ severity }) => severity === 'error').map(placeOf));
    standing = standing.filter((judgement) => failing.has(placeOf(judgement)));
  }
  const doubt = ` This is a warning because the release is a guess (${installation.release.version}). Pin it to be sure.`;
  return judgements.map((judgement) =>
    judgement.severity !== 'error' || standing.includes(judgement)
      ? judgement
      : {
          ...judgement,
          severity: 'warning',
          problem: { ...judgement.problem, message: judgement.problem.message + doubt },
        },
  );
}
