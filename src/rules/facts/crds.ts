import type { Installation } from '../../model/installation.ts';
import { compareReleases, type ReleaseRange } from '../../model/releases.ts';
import { runs } from './spec.ts';

/** What the code of some AWX releases cannot do without, and the first CRDs that have it. */
const NEEDS: readonly { code: ReleaseRange; crds: string; failure: string }[] = [
  {
    code: { since: '2.11.0' },
    crds: '2.11.0',
    failure: 'watches the kind AWXMeshIngress, and crashes without its CRD',
  },
  {
    code: { since: '2.13.0', before: '2.15.0' },
    crds: '2.13.0',
    failure: 'fails on the undefined `web_liveness_period`, whose only default is in the new CRD',
  },
  {
    code: { since: '2.14.0', before: '2.19.1' },
    crds: '2.14.0',
    failure: 'fails on the undefined `metrics_utility_enabled`, whose only default is in the new CRD',
  },
  {
    code: { since: '2.19.0' },
    crds: '2.18.0',
    failure: 'fails on the undefined `web_manage_replicas`, whose only default is in the new CRD',
  },
];

/** A clause that says how the installation's operator fails under older CRDs, if it is known to. */
export function failureUnderCrds(installation: Installation, installed: string): string | undefined {
  const need = NEEDS.find(({ code, crds }) => runs(installation, 'awx', code) && compareReleases(installed, crds) < 0);
  return need && `Operator ${installation.release.version} ${need.failure}`;
}
