import type { Build } from '../model/build.ts';
import type { Installation } from '../model/installation.ts';
import type { Policy } from '../model/policy.ts';

export function findInstallations(_builds: readonly Build[], _operators: Policy['operators']): Installation[] {
  throw new Error('Linking is not written yet');
}
