import type { ClusterClass } from '../../model/cluster.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { didYouMean } from '../../model/spelling.ts';
import { stringAt } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import { clusterOf } from '../examples/cluster.ts';
import { claimsOf } from '../facts/claims.ts';
import { databaseOf } from '../facts/database.ts';
import { manifestsOfKind } from '../facts/estate.ts';
import { firstWritten, fixSetting, specRef, writtenText, writtenWord } from '../facts/spec.ts';

function absent(
  at: Ref,
  name: string | undefined,
  kind: string,
  classes: readonly ClusterClass[],
  outcome: string,
): Problem[] {
  if (classes.some((each) => (name ? each.name === name : each.isDefault))) return [];
  const names = classes.map((each) => each.name);
  const meant = name && didYouMean(name, names);
  const missing = name ? `no ${kind} ${code(name)}` : `no default ${kind}, and the spec names none`;
  const message = `The cluster has ${missing}, so ${outcome}. ${meant ? `Did you mean ${code(meant)}?` : `It has ${listed(names.slice(0, 5).map(code))}.`}`;
  return [{ at, message, variant: kind, fixes: meant ? fixSetting(`Write ${code(meant)}`, at, meant) : undefined }];
}

function storageProblems({ installation, cluster, estate }: Subject): Problem[] {
  const classes = cluster.storageClasses;
  if (!classes) return [];
  // A class that hand-made volumes name needs no StorageClass.
  const isSupplied = (name: string | undefined): boolean =>
    manifestsOfKind(estate, 'StorageClass').some((each) => each.name === name) ||
    manifestsOfKind(estate, 'PersistentVolume').some(
      ({ node }) => stringAt(node.value, ['spec', 'storageClassName']) === name,
    );
  return claimsOf(installation)
    .filter(({ className }) => !isSupplied(className))
    .flatMap(({ purpose, className, classField }) =>
      absent(
        specRef(installation, ...classField),
        className,
        'StorageClass',
        classes,
        `the ${purpose} claim stays Pending`,
      ).map(
        (problem): Problem =>
          purpose === 'database' && !databaseOf(installation).managed ? { ...problem, severity: 'warning' } : problem,
      ),
    );
}

function ingressProblems({ installation, cluster, estate }: Subject): Problem[] {
  const classes = cluster.ingressClasses;
  if (!classes || writtenWord(installation, 'ingress_type') !== 'ingress') return [];
  const name = writtenText(installation, 'ingress_class_name');
  const isAnnotated = writtenText(installation, 'ingress_annotations')?.includes('kubernetes.io/ingress.class');
  if ((!name && isAnnotated) || manifestsOfKind(estate, 'IngressClass').some((each) => each.name === name)) return [];
  const at = firstWritten(installation, ['ingress_class_name'], ['ingress_type']);
  // Some controllers also serve an Ingress that has no class.
  return absent(at, name, 'IngressClass', classes, `no controller ${name ? 'serves' : 'need serve'} the Ingress`).map(
    (problem) => ({
      ...problem,
      severity: name ? 'error' : 'warning',
    }),
  );
}

const CLASSES = clusterOf(
  { kind: 'StorageClass', metadata: { name: 'standard' }, provisioner: 'example.com/files' },
  { kind: 'IngressClass', metadata: { name: 'traefik' } },
);

const STORAGE = 'postgres_storage_class: standard';

export const classNotFound: Rule = {
  id: 'class-not-found',
  severity: 'error',
  summary: "A storage or ingress class is not in the cluster's facts.",
  explanation:
    'A claim for a class that does not exist stays Pending, and no controller serves an Ingress of such a class. A class or a PersistentVolume that the repository deploys counts as present.',
  bad: [
    { spec: 'postgres_storage_class: standrd', files: CLASSES },
    { spec: '', files: CLASSES },
    { spec: `${STORAGE}\ningress_type: ingress\ningress_class_name: nginx`, files: CLASSES },
  ],
  good: [{ spec: STORAGE, files: CLASSES }],
  check: (subject) => [...storageProblems(subject), ...ingressProblems(subject)],
};
