import { memoizedByText } from '../model/memo.ts';
import type { Value } from '../model/value.ts';

const QUANTITY = /^ *([-+]?)(\d*)(?:\.(\d*))?(?:([KMGTPE])i|([numkMGTPE])|[eE]([-+]?\d+))? *$/;
const DECIMAL_EXPONENTS: Readonly<Record<string, number>> = {
  n: -9,
  u: -6,
  m: -3,
  k: 3,
  M: 6,
  G: 9,
  T: 12,
  P: 15,
  E: 18,
};
/** Far beyond any real amount. It keeps `1e999999999` from costing time and memory. */
const MAX_EXPONENT = 400;

/** One core or one byte, in the units that `parseQuantity` returns. */
export const QUANTITY_UNIT = 1_000_000_000n;

const parseText = memoizedByText((text): bigint | undefined => {
  const match = text.trim() ? QUANTITY.exec(text) : null;
  if (!match) return undefined;
  const [, sign, whole, fraction = '', binary, decimal = '', exponent = '0'] = match;
  const power = (DECIMAL_EXPONENTS[decimal] ?? Number(exponent)) + 9 - fraction.length;
  // A bare suffix reads as zero, except where Kubernetes needs its big-number parser.
  if (!whole && !fraction && (binary === 'P' || binary === 'E' || power < 0)) return undefined;
  const digits = BigInt(`${whole}${fraction}`) << BigInt(binary ? 10 * ('KMGTPE'.indexOf(binary) + 1) : 0);
  const scale = 10n ** BigInt(Math.min(Math.abs(power), MAX_EXPONENT));
  const size = power >= 0 ? digits * scale : (digits + scale - 1n) / scale;
  return sign === '-' ? -size : size;
});

/** A quantity such as `500m`, `1.5Gi` or `2` in billionths, rounded up. Undefined if Kubernetes would refuse it. */
export function parseQuantity(value: Value | undefined): bigint | undefined {
  return typeof value === 'string' || typeof value === 'number' ? parseText(String(value)) : undefined;
}

/** Negative if `a` is the smaller, zero if they are equal. Undefined unless both are quantities. */
export function compareQuantities(a: Value | undefined, b: Value | undefined): number | undefined {
  const [left, right] = [parseQuantity(a), parseQuantity(b)];
  return left === undefined || right === undefined ? undefined : Number(left > right) - Number(left < right);
}
