import { pairedImage, relatedImage } from '../common/images.ts';
import { type Field, firstSet, type Run } from '../toolkit/index.ts';
import { AWX_VERSIONS, type AwxBehaviours } from './releases.ts';

export interface Images {
  readonly awx: Field;
  readonly redis: Field;
  readonly init: Field;
  /** Runs receptor. */
  readonly controlPlane: Field;
}

export function defaultExecutionImage(release: string, has: AwxBehaviours): string {
  return `quay.io/ansible/awx-ee:${has.versionedExecutionImage ? AWX_VERSIONS[release] : 'latest'}`;
}

export function chooseImages(run: Run, has: AwxBehaviours): Images {
  const execution = defaultExecutionImage(run.release, has);
  const init = relatedImage(run, 'AWX_INIT_CONTAINER', execution);
  const lone = has.laterAnsible ? 'fails' : 'forgiven';
  return {
    awx: pairedImage(run, 'image', relatedImage(run, 'AWX', `quay.io/ansible/awx:${AWX_VERSIONS[run.release]}`), lone),
    redis: pairedImage(run, 'redis_image', relatedImage(run, 'AWX_REDIS', 'docker.io/redis:7'), lone),
    init: pairedImage(run, 'init_container_image', init, has.initImageNeedsBothFields ? 'ignored' : lone),
    controlPlane: firstSet(run.field('control_plane_ee_image')) ?? relatedImage(run, 'CONTROL_PLANE_EE', execution),
  };
}
