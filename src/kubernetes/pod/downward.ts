import { ANNOTATION_KEY, type Format, oneOf, QUALIFIED_NAME } from '../names.ts';
import { parseQuantity } from '../quantity.ts';
import type { Section } from '../section.ts';

// What a pod may learn about itself, through a variable or a file.

const IDENTITY = ['metadata.name', 'metadata.namespace', 'metadata.uid'];

function fieldPath(...allowed: string[]): Format {
  const plain = oneOf(...IDENTITY, ...allowed);
  return {
    flaw(text) {
      const [, map, key = ''] = /^metadata\.(labels|annotations)\['(.*)'\]$/s.exec(text) ?? [];
      if (!map) return plain.flaw(text);
      return (map === 'labels' ? QUALIFIED_NAME : ANNOTATION_KEY).flaw(key) && 'have a valid key between its brackets';
    },
    repair: (text) => [...(plain.repair?.(text) ?? []), text.replace(/\["?([^"']+)"?]$/, "['$1']")],
  };
}

export const FILE_FIELD = fieldPath('metadata.labels', 'metadata.annotations');
export const VARIABLE_FIELD = fieldPath(
  ...['nodeName', 'host', 'serviceAccountName'].map((name) => `spec.${name}`),
  ...['hostIP', 'hostIPs', 'podIP', 'podIPs'].map((name) => `status.${name}`),
);

const API_VERSION = oneOf('v1');
const RESOURCE = oneOf(
  ...['limits', 'requests'].flatMap((side) => ['cpu', 'memory', 'ephemeral-storage'].map((name) => `${side}.${name}`)),
);
const CPU_DIVISORS = ['1m', '1'];
const BYTE_DIVISORS = '1 1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei'.split(' ');

export function checkFieldRef(reference: Section, allowed: Format): void {
  reference.matchUnlessEmpty('apiVersion', API_VERSION);
  reference.match('fieldPath', allowed);
}

export function checkResourceFieldRef(reference: Section): void {
  const resource = reference.text('resource');
  if (!/^(?:limits|requests)\.hugepages-/.test(resource)) reference.match('resource', RESOURCE);
  const divisor = parseQuantity(reference.raw('divisor'));
  if (!divisor) return;
  // The API server compares spellings: `1024` does not become `1Ki`, and `1e3` and `+1` stay as they are.
  const text = reference.text('divisor');
  const isBinary = text.includes('i');
  const allowed = resource.endsWith('.cpu') ? CPU_DIVISORS : BYTE_DIVISORS;
  if (
    /^\+|e[-+]?0*[1-9]/i.test(text) ||
    !allowed.some((unit) => parseQuantity(unit) === divisor && unit.endsWith('i') === isBinary)
  ) {
    reference.refuse('divisor', `be one unit, such as ${allowed === CPU_DIVISORS ? '`1m`' : '`1Mi`'}`);
  }
}
