import { spawnSync } from 'node:child_process';

/** Tests that need another program skip without it. */
export const hasProgram = (name) => spawnSync(name, ['--help'], { stdio: 'ignore' }).error === undefined;
