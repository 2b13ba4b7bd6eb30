import type { Problem } from '../../model/problem.ts';
import type { Rule } from '../../model/rule.ts';
import { NIGHTLY_BACKUP } from '../examples/parts.ts';
import { backedUp } from '../facts/backups.ts';
import { nodesFor } from '../facts/scheduling.ts';
import { specRef, written } from '../facts/spec.ts';

const TOLERATING = 'postgres_tolerations: |\n  - {key: dedicated, operator: Exists}';

export const backupPodNotPlaced: Rule = {
  id: 'backup-pod-not-placed',
  severity: 'warning',
  summary: "A backup's pod gets neither the installation's tolerations nor its pull secrets.",
  explanation:
    "A backup runs in a pod of its own, and no field gives that pod tolerations or pull secrets. Where every node is tainted it stays Pending, and it cannot pull a private image unless the namespace's default service account can.",
  bad: [{ spec: TOLERATING, files: NIGHTLY_BACKUP }],
  good: [{ spec: TOLERATING }],
  check(subject) {
    const { installation, cluster } = subject;
    if (installation.resource.kind !== 'AWXBackup') return [];
    const applications = backedUp(subject);
    const has = (field: string): boolean => applications.some((application) => written(application, field));
    const isStranded = cluster.nodes ? !nodesFor({}, cluster.nodes).length : has('postgres_tolerations');
    const isPrivate = has('image_pull_secrets') && written(installation, 'postgres_image');
    const report = (field: string, message: string): Problem[] => [{ at: specRef(installation, field), message }];
    return [
      ...(isStranded
        ? report(
            'deployment_name',
            "The backup's pod gets no tolerations, so it stays Pending if every node is tainted. Keep one node without taints, or give the namespace default tolerations.",
          )
        : []),
      ...(isPrivate
        ? report(
            'postgres_image',
            "The backup's pod gets no pull secrets. If this image is private, add them to the namespace's default service account.",
          )
        : []),
    ];
  },
};
