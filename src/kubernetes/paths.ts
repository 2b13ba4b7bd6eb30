import type { Format } from './names.ts';
import { repairAbsolutePath } from './repairs.ts';

const BACKSTEP = /(?:^|\/)\.\.(?:\/|$)/;

export const WITHOUT_BACKSTEPS: Format = {
  flaw: (text) => (BACKSTEP.test(text) ? 'not hold `..`' : undefined),
};

export const RELATIVE_PATH: Format = {
  flaw: (text) => (text.startsWith('/') ? 'be a relative path' : WITHOUT_BACKSTEPS.flaw(text)),
  repair: (text) => [text.replace(/^\/+/, '')],
};

/** A file that the kubelet writes into a volume, where names that start with `..` are its own. */
export const VOLUME_FILE: Format = {
  flaw(text) {
    if (!text) return 'not be empty';
    return text.startsWith('..') ? 'not start with `..`' : RELATIVE_PATH.flaw(text);
  },
  repair: RELATIVE_PATH.repair,
};

export const ABSOLUTE_PATH: Format = {
  flaw: (text) => (text.startsWith('/') ? undefined : 'start with `/`'),
  repair: repairAbsolutePath,
};
