import { didYouMean } from '../model/spelling.ts';
import { parseQuantity } from './quantity.ts';

// Each function gives what a wrong value evidently stands for, best first, or nothing if that is unclear.

/** `2GB` is `2G` or `2Gi`, `5gi` is `5Gi`, and `2 cores` is `2`. */
export function repairQuantity(text: string): string[] {
  const [, written, unit = ''] = /^\s*(\d+(?:[.,]\d+)?|\.\d+)\s*([a-z]*)\s*$/i.exec(text) ?? [];
  // `1,024` may be a thousand or one.
  if (!written || /,\d{3}$/.test(written)) return [];
  const number = written.replace(',', '.');
  const [, letter = '', binary] = /^([kmgtp])(?:(i)b?|b|igs?|egs?)?$/i.exec(unit) ?? [];
  const prefix = letter.toUpperCase();
  let units: string[] = [];
  if (unit === 'm' || unit === '') units = [unit];
  else if (/^(?:v?cpus?|cores?|b|bytes)$/i.test(unit)) units = [''];
  else if (/^(?:mcpu|mcores?|millicores?|millicpus?)$/i.test(unit)) units = ['m'];
  else if (prefix) units = binary ? [`${prefix}i`] : [prefix === 'K' ? 'k' : prefix, `${prefix}i`];
  return units.map((each) => number + each).filter((each) => each !== text && parseQuantity(each) !== undefined);
}

const ABBREVIATIONS: Readonly<Record<string, string>> = {
  rwo: 'ReadWriteOnce',
  rox: 'ReadOnlyMany',
  rwx: 'ReadWriteMany',
  rwm: 'ReadWriteMany',
  rwop: 'ReadWriteOncePod',
  lb: 'LoadBalancer',
  '=': 'Equal',
  '==': 'Equal',
};

/** The allowed word that differs in case, by a slip of the hand, or as the long form of `RWX` does. */
export function repairEnum(text: string, allowed: readonly string[]): string[] {
  const long = ABBREVIATIONS[text.toLowerCase()];
  const meant = long && allowed.includes(long) ? long : didYouMean(text, allowed);
  return meant ? [meant] : [];
}

/** The host of a URL, in lower case and without a port or a final dot. */
export function repairHostname(text: string): string[] {
  const host = /^\s*(?:[a-z]+:\/\/)?((?:\*\.)?[a-z\d][a-z\d.-]*?)\.?(?::\d+)?(?:\/\S*)?\s*$/i.exec(text)?.[1];
  return host && host.toLowerCase() !== text ? [host.toLowerCase()] : [];
}

/** `My_Volume` is `my-volume`, and `myVolume` too. Dots stay only if the name may have them. */
export function repairName(text: string, dots: 'keep' | 'replace' = 'replace'): string[] {
  const name = text
    .replace(/([a-z\d])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(dots === 'keep' ? /[_\s]+/g : /[_\s.]+/g, '-')
    .replace(/^[-.]|[-.]$/g, '');
  return name && name !== text ? [name] : [];
}

export function repairAbsolutePath(text: string): string[] {
  return /^(?:\.\/)?\w[^\s:]*$/.test(text) ? [text.replace(/^(?:\.\/)?/, '/')] : [];
}

/** `yes`, `"True"` and `off` as the booleans that they spell. */
export function repairBoolean(text: string): boolean[] {
  if (/^\s*(?:true|yes|on)\s*$/i.test(text)) return [true];
  return /^\s*(?:false|no|off)\s*$/i.test(text) ? [false] : [];
}

/** A whole number that was quoted. A leading zero may mean octal, so it is left alone. */
export function repairInteger(text: string): number[] {
  return /^\s*-?(?:0|[1-9]\d{0,14})\s*$/.test(text) ? [Number(text)] : [];
}

/** `key=value` pairs, as `kubectl label` takes them, separated by lines, or by blanks or commas before the next key. */
export function repairPairs(text: string): Record<string, string>[] {
  const parts = text.trim().split(/\n|(?<![\s,])[ ,]+(?=[\w./-]+=)/);
  const pairs: [string, string][] = [];
  for (const part of parts.map((each) => each.trim()).filter(Boolean)) {
    const [, key, value = ''] = /^([\w./-]+) ?= ?(.*)$/.exec(part) ?? [];
    if (!key) return [];
    pairs.push([key, value.replace(/^(["'])(.*)\1$/, '$2')]);
  }
  return pairs.length ? [Object.fromEntries(pairs)] : [];
}

/** `key=value:NoSchedule`, as `kubectl taint` takes it, as the fields of a toleration. */
export function repairTaint(text: string): Record<string, string>[] {
  const [, key, value, effect] = /^([\w./-]+)(?:=([\w.-]+))?(?::(\w+))?$/.exec(text) ?? [];
  if (!key || !(value || effect)) return [];
  return [{ key, ...(value ? { operator: 'Equal', value } : { operator: 'Exists' }), ...(effect && { effect }) }];
}
