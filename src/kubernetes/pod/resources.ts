import { code } from '../../model/wording.ts';
import { type Format, QUALIFIED_NAME } from '../names.ts';
import { parseQuantity, QUANTITY_UNIT } from '../quantity.ts';
import { repairEnum } from '../repairs.ts';
import type { Section } from '../section.ts';
import type { Repair } from '../violation.ts';

const STANDARD = ['cpu', 'memory', 'ephemeral-storage'];
const HUGE_PAGES = 'hugepages-';
const MILLI = QUANTITY_UNIT / 1000n;
/** No container, and no volume, is meant to be this small; and no node has this many cores. */
const TOO_FEW_BYTES = 2n ** 20n * QUANTITY_UNIT;
const TOO_MANY_CORES = 10_000n * QUANTITY_UNIT;

const isExtended = (name: string): boolean => name.includes('/') && !name.includes('kubernetes.io/');

const RESOURCE_NAME: Format = {
  flaw(name) {
    if (STANDARD.includes(name)) return undefined;
    if (isExtended(name) && name.startsWith('requests.')) return 'not start with `requests.`';
    if (name.includes('/') || name.startsWith(HUGE_PAGES)) return QUALIFIED_NAME.flaw(name);
    return 'be `cpu`, `memory`, `ephemeral-storage`, `hugepages-SIZE` or a name such as `example.com/gpu`';
  },
  repair: (name) => (/^(?:mem|ram)$/i.test(name) ? ['memory'] : repairEnum(name, STANDARD)),
};

/** Rounded up to thousandths, as the API server stores it. */
export function amountOf(amounts: Section, name: string): bigint | undefined {
  const exact = parseQuantity(amounts.raw(name) ?? 0);
  if (exact === undefined) return undefined;
  return exact < 0n ? exact : ((exact + MILLI - 1n) / MILLI) * MILLI;
}

/** `512m` of memory is half a byte, and `500M` of CPU is 500 million cores. */
function unitRepairs(amounts: Section, name: string): Repair[] {
  const text = amounts.text(name);
  const meant = name === 'cpu' ? text.replace(/Mi?$/, 'm') : text.replace(/m$/, 'Mi');
  return meant === text ? [] : [amounts.replacement(name, meant)];
}

/** Reports an amount that is valid, but off by a factor of a million or so. */
export function checkUnit(amounts: Section, name: string, amount: bigint): void {
  const isCpu = name === 'cpu';
  if (isCpu ? amount < TOO_MANY_CORES : amount <= 0n || amount >= TOO_FEW_BYTES) return;
  const meaning = isCpu ? 'more cores than any node has' : 'less than a megabyte';
  const advice = `Give it a unit such as ${isCpu ? '`m`' : '`Mi` or `Gi`'}`;
  const details = { repairs: unitRepairs(amounts, name), advice };
  amounts.report('altered', name, `${amounts.describe(name)}, which is ${meaning}`, details);
}

/** Returns the amounts that are worth comparing. */
function checkAmounts(amounts: Section): Map<string, bigint> {
  const valid = new Map<string, bigint>();
  amounts.matchEntries(RESOURCE_NAME);
  for (const name of amounts.keys()) {
    const amount = amountOf(amounts, name);
    if (amount === undefined || RESOURCE_NAME.flaw(name)) continue;
    if (amount < 0n) {
      amounts.refuse(name, 'not be negative');
      continue;
    }
    valid.set(name, amount);
    if (STANDARD.includes(name)) checkUnit(amounts, name, amount);
    else if (isExtended(name) && amount % QUANTITY_UNIT) amounts.refuse(name, 'be a whole number');
    else if (name.startsWith(HUGE_PAGES)) {
      const page = parseQuantity(name.slice(HUGE_PAGES.length)) ?? 0n;
      const bytes = ((amount + QUANTITY_UNIT - 1n) / QUANTITY_UNIT) * QUANTITY_UNIT;
      if (page <= 0n || page % QUANTITY_UNIT || bytes % page) amounts.refuse(name, 'be a multiple of the page size');
    }
  }
  return valid;
}

export function checkResources(resources: Section): void {
  const [limits, requests] = [resources.at('limits'), resources.at('requests')];
  const [limited, requested] = [checkAmounts(limits), checkAmounts(requests)];
  for (const [name, request] of requested) {
    const limit = limited.get(name);
    if (isExtended(name) || name.startsWith(HUGE_PAGES)) {
      if (limit !== request) requests.refuse(name, 'have a limit of the same size', { related: [limits.path(name)] });
    } else if (limit !== undefined && request > limit) {
      const reason = `the ${name} request ${code(requests.raw(name))} is above the limit ${code(limits.raw(name))}`;
      const repairs = unitRepairs(name === 'cpu' ? requests : limits, name);
      const advice = 'Raise the limit, or set a lower request';
      requests.report('refused', name, reason, { related: [limits.path(name)], repairs, advice });
    }
  }
  const names = [...limits.keys(), ...requests.keys()];
  if (names.some((name) => name.startsWith(HUGE_PAGES)) && !names.includes('cpu') && !names.includes('memory')) {
    resources.report('refused', undefined, 'huge pages need a `cpu` or `memory` amount beside them');
  }
  // No template gives its pods `resourceClaims`.
  resources.each('claims', (claim) =>
    claim.refuse('name', 'be one of the `resourceClaims` of the pod, which has none'),
  );
}
