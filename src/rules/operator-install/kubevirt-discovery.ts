import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { configured, EDA_URL } from '../examples/parts.ts';
import { migratesPostgres } from '../facts/database.ts';
import { manifestsOfKind } from '../facts/estate.ts';
import { runs } from '../facts/spec.ts';
import { releaseRef, upgradeFixes } from '../facts/upgrade.ts';

/** What the fault stops, and the first release that is free of it. */
function exposure({ installation, before }: Subject): { stops: string; fixedIn?: string } | undefined {
  if (runs(installation, 'awx', { since: '2.13.0' })) return undefined;
  if (isApplication(installation)) {
    if (runs(installation, 'eda', { before: '1.0.2' })) return { stops: 'Redis is never deployed', fixedIn: '1.0.2' };
    if (runs(installation, 'awx', { since: '0.27.0', before: '2.11.0' }))
      return { stops: 'every reconcile fails', fixedIn: '2.11.0' };
  }
  const isOldAwx = runs(installation, 'awx', { since: '0.27.0', before: '2.13.0' });
  const job = /Backup|Restore/.exec(installation.resource.kind)?.[0].toLowerCase();
  if (job && isOldAwx) return { stops: `the ${job} fails`, fixedIn: '2.15.0' };
  if (job && runs(installation, 'eda', { before: 'main' })) return { stops: `the ${job} fails` };
  const migrates =
    isOldAwx && before && isApplication(installation) && migratesPostgres(before.installation, installation);
  return migrates ? { stops: 'the PostgreSQL upgrade fails', fixedIn: '2.15.0' } : undefined;
}

function check(subject: Subject): Problem[] {
  const { installation, cluster, estate } = subject;
  const exposed = exposure(subject);
  if (!exposed) return [];
  const isDeclared = cluster.addons.includes('kubevirt');
  const isNearby =
    !cluster.addons.length && ['KubeVirt', 'HyperConverged'].some((kind) => manifestsOfKind(estate, kind).length);
  if (!isDeclared && !isNearby) return [];
  const { stops, fixedIn } = exposed;
  const premise = isDeclared
    ? 'This cluster runs KubeVirt.'
    : 'This repository installs KubeVirt, perhaps on the same cluster.';
  const remedy = fixedIn ? `Use operator ${fixedIn} or later.` : 'Only `main` is free of this.';
  return [
    {
      at: releaseRef(installation),
      severity: isDeclared ? 'error' : 'warning',
      message: `${premise} Operator ${installation.release.version} looks for an object in the wrong API group, so its client scans every group and crashes on KubeVirt's subresources: ${stops}. ${remedy}`,
      // Only EDA's step is small enough to take with one click.
      fixes: () => (fixedIn === '1.0.2' ? upgradeFixes(installation, fixedIn) : []),
    },
  ];
}

const DECLARED = configured('clusters:\n  - addons: [kubevirt]');

export const kubevirtDiscovery: Rule = {
  id: 'kubevirt-discovery',
  severity: 'error',
  summary: 'This operator release crashes on a cluster that runs KubeVirt.',
  explanation:
    'The operator\'s Kubernetes client fails with "too many values to unpack" when it scans KubeVirt\'s API groups. Installing is affected from AWX operator 0.27.0 to 2.10.0 and up to EDA operator 1.0.1. Backups, restores and the PostgreSQL upgrade stay affected up to 2.12.2, and in EDA 1.0.2. It is a warning where KubeVirt is in the repository but not declared for the cluster.',
  link: 'https://github.com/ansible/awx-operator/issues/1671',
  bad: [
    { release: '2.10.0', spec: '', files: DECLARED },
    { kind: 'EDA', release: '1.0.1', spec: EDA_URL, files: DECLARED },
    { kind: 'AWXBackup', release: '2.12.2', spec: 'deployment_name: awx', files: DECLARED },
  ],
  good: [
    { release: '2.11.0', spec: '', files: DECLARED },
    { release: '2.10.0', spec: '' },
  ],
  check,
};
