import { code } from '../../model/wording.ts';
import type { Field } from '../field.ts';
import { type Format, patterned } from '../names.ts';
import { RELATIVE_PATH } from '../paths.ts';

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

export function checkPodAnnotations(annotations: Field, containers: readonly Field[]): void {
  for (const key of annotations.keys()) {
    if (!key.includes('kubernetes.io/')) continue;
    if (key === 'controller.kubernetes.io/pod-deletion-cost') annotations.match(key, DELETION_COST);
    else if (key === 'kubernetes.io/config.mirror') annotations.refuse(key, 'be absent from a pod without a node');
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
