import { splitImage } from '../../kubernetes/image.ts';
import { CONTAINERS } from '../../kubernetes/pod/location.ts';
import type { Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import { memoized } from '../../model/memo.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { childOf, listAt, type Value } from '../../model/value.ts';
import { type Field, joined, type Run } from '../toolkit/index.ts';

const variablesIn = memoized((containers: readonly Value[]): ReadonlyMap<unknown, unknown> => {
  const variables = containers.flatMap((container) => listAt(container, ['env']));
  return new Map(variables.toReversed().map((variable) => [childOf(variable, 'name'), childOf(variable, 'value')]));
});

/** An image that a `RELATED_IMAGE_` variable of the operator's own pod puts in place of the default. */
export function relatedImage(run: Run, suffix: string, fallback: string): Field {
  const containers = listAt(run.installation.operatorInstall?.deployment?.node.value, CONTAINERS);
  const image = variablesIn(containers).get(`RELATED_IMAGE_${suffix}`);
  return run.constant(typeof image === 'string' && image ? image : fallback);
}

/** Moves a tag or digest that was written into the name to the version field. */
function splitFixes(name: Field, version: Field): Fix[] {
  const parts = splitImage(name.text);
  if (parts.digest) {
    const colon = name.text.lastIndexOf(':');
    return [
      fix(
        'Split the digest off',
        setTo(name.ref, name.text.slice(0, colon)),
        setTo(version.ref, name.text.slice(colon + 1)),
      ),
    ];
  }
  return parts.tag
    ? [fix(`Move the tag to ${version.label}`, setTo(name.ref, parts.name), setTo(version.ref, parts.tag))]
    : [];
}

/**
 * What the operator does with an image name that has no version. Its condition for that is faulty: Ansible 2.15 `fails`
 * on it, and in Ansible 2.9 it is `forgiven`. Only where the name is `ignored` by design does an empty version count as none.
 */
type LoneName = 'fails' | 'forgiven' | 'ignored';

function reportIgnored(lone: Field, companion: Field, fixes: () => Fix[]): void {
  const { run } = lone;
  const message = `Operator ${run.release} ignores ${lone.label} without ${companion.label}, and deploys its default image. Set ${companion.label} as well.`;
  run.report('missing-companion', lone.key, message, {
    restsOn: [companion],
    severity: 'warning',
    fixes,
  });
}

/** The image that a pair of fields gives, such as `image` and `image_version`. */
export function pairedImage(run: Run, prefix: string, fallback: Field, lone: LoneName): Field {
  const name = run.field(prefix);
  const version = run.field(`${prefix}_version`);
  if (!name.truthy) {
    const completed = (): Fix[] => [fix(`Add ${name.label}`, setTo(name.ref, splitImage(fallback.text).name))];
    // The operator does not so much as expand a lone version.
    if (version.peek) reportIgnored(version, name, completed);
    return fallback;
  }
  if (lone === 'ignored' ? version.truthy : version.defined) return joined`${name}:${version}`;
  const fixes = (): Fix[] => splitFixes(name, version);
  if (lone !== 'fails') {
    reportIgnored(name, version, fixes);
    return fallback;
  }
  const message = `Operator ${run.release} always adds ${version.label} to ${name.label}. It has no default, so the rollout stops. Set ${version.label} as well.`;
  run.report('missing-companion', name.key, message, { restsOn: [name, version], fixes });
  return run.constant(UNKNOWN);
}
