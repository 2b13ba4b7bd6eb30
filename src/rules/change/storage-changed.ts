import { compareQuantities } from '../../kubernetes/quantity.ts';
import type { Problem } from '../../model/problem.ts';
import type { Evaluation, Rule, Subject } from '../../model/rule.ts';
import type { Path, Value } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { type Claim, claimsOf, classInFacts } from '../facts/claims.ts';
import { databaseField, databaseOf } from '../facts/database.ts';
import { isUnknown, runs, specRef, written, writtenText } from '../facts/spec.ts';
import { predecessorOf } from './predecessor.ts';

interface Edit {
  readonly field: Path;
  readonly what: string;
  readonly was: Value | undefined;
}

const differs = (a: Value | undefined, b: Value | undefined): boolean =>
  a === undefined || b === undefined ? a !== b : Boolean(compareQuantities(a, b));

const described = ({ what, was }: Edit): string =>
  `This changes the ${what} from ${was === undefined ? 'the default' : code(was)}.`;

function databaseProblems(
  { installation }: Subject,
  before: Evaluation,
  old: Claim,
  current: Claim,
): (Problem & Edit)[] {
  const database = databaseOf(installation);
  // A new PostgreSQL version gets a new StatefulSet and a new claim.
  if (database.major !== databaseOf(before.installation).major) return [];
  const limit = [...databaseField(installation, 'storage'), 'limits', 'storage'];
  const oldLimit = written(before.installation, ...limit);
  const edits: (Edit | false)[] = [
    old.className !== current.className && {
      field: current.classField,
      what: "database's storage class",
      was: old.className,
    },
    differs(old.size, current.size) && { field: current.sizeField, what: "database's volume size", was: old.size },
    differs(oldLimit, written(installation, ...limit)) && {
      field: limit,
      what: "database's storage limit",
      was: oldLimit,
    },
  ];
  const recovers = runs(installation, 'awx', { before: '1.2.0' });
  const outcome = recovers
    ? 'The operator recreates the StatefulSet, but the existing claim stays as it is.'
    : `A StatefulSet's claim template cannot be edited, so ${installation.operator === 'awx' ? 'the operator scales AWX and PostgreSQL to zero and then fails, which leaves AWX down' : 'every reconcile fails'}.`;
  return edits.flatMap((edit) => {
    if (!edit) return [];
    const remedy =
      edit.field === current.classField
        ? 'To move the data, restore a backup.'
        : 'To grow the volume, edit the claim itself.';
    const message = `${described(edit)} ${outcome} Leave the spec as it was. ${remedy}`;
    return {
      ...edit,
      at: specRef(installation, ...edit.field),
      message,
      severity: recovers || !database.managed ? 'warning' : 'error',
    };
  });
}

function claimProblems({ installation, cluster }: Subject, old: Claim, current: Claim): (Problem & Edit)[] {
  const growth = compareQuantities(current.size, old.size) ?? 0;
  const isFixedSize = classInFacts(cluster, current)?.allowsExpansion === false;
  const subject = `${current.purpose} claim's`;
  const edits: ((Edit & { why: string }) | false)[] = [
    old.className !== current.className && {
      field: current.classField,
      what: `${subject} storage class`,
      was: old.className,
      why: 'A claim keeps its class',
    },
    old.accessMode !== current.accessMode && {
      field: ['projects_storage_access_mode'],
      what: `${subject} access mode`,
      was: old.accessMode,
      why: 'A claim keeps its access mode',
    },
    (growth < 0 || (growth > 0 && isFixedSize)) && {
      field: current.sizeField,
      what: `${subject} size`,
      was: old.size,
      why: growth < 0 ? 'A claim cannot shrink' : 'Its class does not allow expansion',
    },
  ];
  return edits.flatMap((edit) => {
    if (!edit) return [];
    const message = `${described(edit)} ${edit.why}, so the API server refuses the edit and every reconcile fails. Leave it as it was, or delete the claim, and its files, when this merges.`;
    // Naming the default class changes nothing, and the repository may not show which that is.
    const mayBeSame = edit.field === current.classField && !(old.className && current.className);
    return { ...edit, at: specRef(installation, ...edit.field), message, severity: mayBeSame ? 'warning' : 'error' };
  });
}

function abandonedData({ installation }: Subject, { installation: before }: Evaluation): Problem[] {
  const problems: Problem[] = [];
  const dataPath = databaseField(installation, 'dataPath');
  const [was, is] = [before, installation].map(
    (each) => writtenText(each, ...dataPath) ?? '/var/lib/postgresql/data/pgdata',
  );
  if (runs(installation, 'awx', { before: '2.13.0' }) && was !== is && databaseOf(installation).managed) {
    const message = `This moves PostgreSQL's data directory from ${code(was)}. Nothing moves the files, so it starts with an empty database. Keep the old path.`;
    const [oldEnd, newEnd] = [was, is].map((path) => path?.split('/').slice(-2).join('/'));
    // Only the last two parts of the path lie within the volume.
    if (oldEnd !== newEnd) problems.push({ at: specRef(installation, ...dataPath), message });
  }
  const [oldClaim, claim] = [before, installation].map((each) =>
    written(each, 'projects_persistence') === true
      ? (writtenText(each, 'projects_existing_claim') ?? `${each.resource.name}-projects-claim`)
      : undefined,
  );
  if (oldClaim && oldClaim !== claim) {
    const message = `AWX stops using the claim ${code(oldClaim)} for its projects. Projects from source control are fetched again, but manual ones stay behind.`;
    problems.push({
      at: specRef(installation, claim ? 'projects_existing_claim' : 'projects_persistence'),
      message,
      severity: 'warning',
    });
  }
  return problems;
}

const sized = (size: string): string => `postgres_storage_requirements:\n  requests:\n    storage: ${size}`;

const projects = (size: string): string => `projects_persistence: true\nprojects_storage_size: ${size}`;

export const storageChanged: Rule = {
  id: 'storage-changed',
  severity: 'error',
  summary: 'The change edits storage that cannot be edited, or leaves data behind.',
  explanation:
    "The size and class of the database's volume are part of a StatefulSet, where they are immutable. Other claims keep their class and access mode, and can only grow. If the claim never bound and you will delete it, waive this rule for the change.",
  link: 'https://github.com/ansible/awx-operator/issues/1642',
  bad: [
    { spec: sized('40Gi'), before: { spec: '' } },
    { spec: 'postgres_storage_class: fast', before: { spec: 'postgres_storage_class: slow' } },
    { spec: projects('4Gi'), before: { spec: projects('8Gi') } },
  ],
  good: [
    { spec: projects('20Gi'), before: { spec: projects('8Gi') } },
    { spec: sized('8192Mi'), before: { spec: '' } },
    { spec: sized('40Gi'), before: { spec: '', release: '2.12.2' } },
  ],
  check(subject) {
    const before = predecessorOf(subject);
    if (!before) return [];
    const isFrozen = written(subject.installation, 'auto_upgrade') === false;
    const oldClaims = claimsOf(before.installation);
    const edits = claimsOf(subject.installation).flatMap((current) => {
      const old = oldClaims.find(({ purpose }) => purpose === current.purpose);
      if (!old) return [];
      return current.purpose === 'database'
        ? databaseProblems(subject, before, old, current)
        : claimProblems(subject, old, current);
    });
    const known = edits.filter(({ field }) => !isUnknown(before, ...field));
    const problems = [...known, ...abandonedData(subject, before)];
    // The failure waits until `auto_upgrade` is turned on.
    return isFrozen ? problems.map((problem) => ({ ...problem, severity: 'warning' })) : problems;
  },
};
