import { isList, isMap, parseJson, type Value } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { decode } from '../decode.ts';
import { type Format, patterned } from '../names.ts';
import { RELATIVE_PATH } from '../paths.ts';
import { Section } from '../section.ts';
import { typeNamed } from '../types.ts';
import { checkToleration } from './scheduling.ts';

// Annotations that the API server itself reads from a pod.

const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io/';
const SECCOMP =
  /^(?:seccomp\.security\.alpha\.kubernetes\.io\/pod$|container\.seccomp\.security\.alpha\.kubernetes\.io\/)/;
const APP_ARMOR_PROFILE = patterned(
  /^(?:$|runtime\/default$|unconfined$|localhost\/)/,
  Infinity,
  'be `runtime/default`, `unconfined` or `localhost/NAME`',
);
const SECCOMP_PROFILE: Format = {
  flaw(text) {
    if (/^(?:(?:runtime|docker)\/default|unconfined)$/.test(text)) return undefined;
    const isLocal = text.startsWith('localhost/') && !RELATIVE_PATH.flaw(text.slice('localhost/'.length));
    return isLocal ? undefined : 'be `runtime/default`, `unconfined` or `localhost/PATH`';
  },
};
const DELETION_COST: Format = {
  flaw: (text) =>
    /^(?:0|-\d+|[1-9]\d*)$/.test(text) && (Number(text) | 0) === Number(text) ? undefined : 'be a whole number',
};

const TOLERATION_KEYS = ['key', 'operator', 'value', 'effect', 'tolerationSeconds'];

/** An old way to give tolerations, as JSON whose keys may be in any case. */
const TOLERATIONS: Format = {
  flaw(text) {
    const parsed = text ? parseJson(text) : null;
    const tolerations = isList(parsed) ? parsed.map(withKnownKeys) : parsed;
    const violations = decode({ tolerations }, typeNamed('PodSpec'));
    new Section({ tolerations }, violations).each('tolerations', checkToleration);
    return parsed === undefined || violations.length ? 'be a JSON list of valid tolerations' : undefined;
  },
};

function withKnownKeys(toleration: Value): Value {
  if (!isMap(toleration)) return toleration;
  const entries = Object.entries(toleration);
  const written = (key: string): Value | undefined =>
    entries.find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
  return Object.fromEntries(TOLERATION_KEYS.map((key) => [key, written(key)]));
}

export function checkPodAnnotations(annotations: Section, containers: readonly Section[]): void {
  for (const key of annotations.keys()) {
    if (!key.includes('kubernetes.io/')) continue;
    if (key === 'controller.kubernetes.io/pod-deletion-cost') annotations.match(key, DELETION_COST);
    else if (key === 'kubernetes.io/config.mirror') annotations.refuse(key, 'be absent from a pod without a node');
    else if (key === 'scheduler.alpha.kubernetes.io/tolerations') annotations.match(key, TOLERATIONS);
    else if (SECCOMP.test(key)) annotations.match(key, SECCOMP_PROFILE);
    else if (key.startsWith(APP_ARMOR)) {
      annotations.match(key, APP_ARMOR_PROFILE);
      const name = key.slice(APP_ARMOR.length);
      if (containers.some((container) => container.text('name') === name)) continue;
      const reason = `an AppArmor annotation names the container ${code(name)}, which the pod does not have`;
      annotations.report('refused', key, reason, { key: true });
    }
  }
}
