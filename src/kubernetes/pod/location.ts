import type { Path, ValueMap } from '../../model/value.ts';

/** Where a Deployment holds its pod. */
export const POD_SPEC: Path = ['spec', 'template', 'spec'];
export const CONTAINERS: Path = [...POD_SPEC, 'containers'];

const POD_PATHS: ReadonlyMap<unknown, Path> = new Map([
  ['Deployment', POD_SPEC],
  ['StatefulSet', POD_SPEC],
  ['Job', POD_SPEC],
  ['CronJob', ['spec', 'jobTemplate', ...POD_SPEC]],
]);

export function podSpecPath(object: ValueMap): Path | undefined {
  return POD_PATHS.get(object.kind);
}
