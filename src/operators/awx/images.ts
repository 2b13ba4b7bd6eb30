import { splitImage } from '../../kubernetes/image.ts';
import type { Fix } from '../../model/problem.ts';
import { relatedImage } from '../common/pod.ts';
import { type Field, firstSet, fix, joined, type Run, setTo, UNKNOWN } from '../toolkit/index.ts';
import { AWX_VERSIONS, type AwxBehaviours } from './releases.ts';

export interface Images {
  readonly awx: Field;
  readonly redis: Field;
  readonly init: Field;
  /** Runs receptor. */
  readonly controlPlane: Field;
}

/** Moves a tag or digest that was written into the name to the version field. */
function splitFixes(name: Field, version: Field): Fix[] {
  const parts = splitImage(name.text);
  if (parts.digest) {
    const colon = name.text.lastIndexOf(':');
    return [
      fix('Split the digest off', setTo(name, name.text.slice(0, colon)), setTo(version, name.text.slice(colon + 1))),
    ];
  }
  return parts.tag ? [fix(`Move the tag to ${version.label}`, setTo(name, parts.name), setTo(version, parts.tag))] : [];
}

/**
 * An image that a pair of fields gives, such as `image` and `image_version`.
 * `lone` is what the operator does with a name that has no version: Ansible 2.9 forgave what later ones do not.
 */
export function pairedImage(run: Run, prefix: string, fallback: Field, lone: 'fails' | 'ignored'): Field {
  const name = run.field(prefix);
  const version = run.field(`${prefix}_version`);
  const report = (at: Field, companion: Field, outcome: string, fails: boolean, fixes: () => Fix[]): void =>
    run.report(
      'missing-companion',
      { ...at.ref, key: true },
      `Operator ${run.release} ${outcome}. Set ${companion.label} as well.`,
      {
        restsOn: [companion],
        severity: fails ? undefined : 'warning',
        fixes,
      },
    );
  const ignoring = (at: Field, companion: Field): string =>
    `ignores ${at.label} without ${companion.label}, and deploys its default image`;
  if (!name.truthy) {
    const completed = (): Fix[] => [fix(`Add ${name.label}`, setTo(name, splitImage(fallback.text).name))];
    if (version.truthy) report(version, name, ignoring(version, name), false, completed);
    return fallback;
  }
  if (lone === 'fails' ? version.defined : version.truthy) return joined`${name}:${version}`;
  const stops = `always adds ${version.label} to ${name.label}. It has no default, so the rollout stops`;
  report(name, version, lone === 'fails' ? stops : ignoring(name, version), lone === 'fails', () =>
    splitFixes(name, version),
  );
  return lone === 'fails' ? run.constant(UNKNOWN) : fallback;
}

export function defaultExecutionImage(release: string, has: AwxBehaviours): string {
  return `quay.io/ansible/awx-ee:${has.versionedExecutionImage ? AWX_VERSIONS[release] : 'latest'}`;
}

export function chooseImages(run: Run, has: AwxBehaviours): Images {
  const execution = defaultExecutionImage(run.release, has);
  const init = relatedImage(run, 'AWX_INIT_CONTAINER', execution);
  const lone = has.strictConditions ? 'fails' : 'ignored';
  return {
    awx: pairedImage(run, 'image', relatedImage(run, 'AWX', `quay.io/ansible/awx:${AWX_VERSIONS[run.release]}`), lone),
    redis: pairedImage(run, 'redis_image', relatedImage(run, 'AWX_REDIS', 'docker.io/redis:7'), lone),
    init: pairedImage(run, 'init_container_image', init, has.initImageNeedsBothFields ? 'ignored' : lone),
    controlPlane: firstSet(run.field('control_plane_ee_image')) ?? relatedImage(run, 'CONTROL_PLANE_EE', execution),
  };
}
