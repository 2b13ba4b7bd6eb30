import { isPlaceholder } from '../../model/placeholder.ts';
import { didYouMean } from '../../model/spelling.ts';
import { isMap, parseJson } from '../../model/value.ts';
import { code, listed } from '../../model/wording.ts';
import { DATA_KEY } from '../names.ts';
import type { Section } from '../section.ts';
import { renaming } from '../violation.ts';

// No reason in this file may show a value.

const MAX_BYTES = 1024 * 1024;

/** For each type of Secret, the keys that it needs; of an inner list, any one will do. */
const TYPED_KEYS = new Map<string, readonly (readonly string[])[]>([
  ['kubernetes.io/tls', [['tls.crt'], ['tls.key']]],
  ['kubernetes.io/dockerconfigjson', [['.dockerconfigjson']]],
  ['kubernetes.io/dockercfg', [['.dockercfg']]],
  ['kubernetes.io/basic-auth', [['username', 'password']]],
  ['kubernetes.io/ssh-auth', [['ssh-privatekey']]],
]);

function checkEntries(object: Section, plain: Section, encoded: Section): void {
  plain.matchEntries(DATA_KEY);
  encoded.matchEntries(DATA_KEY);
  const sum = (entries: Section, measure: (text: string) => number): number =>
    entries.keys().reduce((total, key) => total + measure(entries.text(key)), 0);
  const decoded = sum(encoded, (text) => Buffer.byteLength(text, 'base64'));
  // No character takes more than three bytes, and counting them exactly is slow.
  const exceeds = (measure: (text: string) => number): boolean => decoded + sum(plain, measure) > MAX_BYTES;
  if (exceeds((text) => 3 * text.length) && exceeds(Buffer.byteLength)) {
    object.report('refused', undefined, 'the data exceeds 1 MiB in all');
  }
}

export function checkConfigMap(configMap: Section): void {
  const [plain, encoded] = [configMap.at('data'), configMap.at('binaryData')];
  checkEntries(configMap, plain, encoded);
  for (const key of encoded.keys()) {
    if (plain.raw(key) !== undefined)
      plain.report('refused', key, `${code(key)} is in \`binaryData\` too`, { key: true });
  }
}

function checkContent(entries: Section, key: string, text: string): void {
  if (key === 'ssh-privatekey' && !text) entries.report('refused', key, `${code(key)} is empty`);
  if (!key.startsWith('.docker') || isPlaceholder(text)) return;
  const parsed = parseJson(text);
  if (parsed !== null && !isMap(parsed)) {
    entries.report('refused', key, `${code(key)} does not hold a JSON object`);
  }
}

export function checkSecret(secret: Section): void {
  const [plain, encoded] = [secret.at('stringData'), secret.at('data')];
  const type = secret.text('type');
  checkEntries(secret, plain, encoded);
  if (type === 'kubernetes.io/service-account-token') {
    secret.at('metadata').at('annotations').require('kubernetes.io/service-account.name');
  }
  for (const choices of TYPED_KEYS.get(type) ?? []) {
    const holderOf = (key: string): Section | undefined => [plain, encoded].find((each) => each.raw(key) !== undefined);
    const key = choices.find(holderOf);
    const holder = key && holderOf(key);
    if (key && holder) {
      checkContent(
        holder,
        key,
        holder === plain ? plain.text(key) : Buffer.from(holder.text(key), 'base64').toString(),
      );
      continue;
    }
    const [to = ''] = choices;
    const others = [...plain.keys(), ...encoded.keys()].filter((each) => !TYPED_KEYS.get(type)?.flat().includes(each));
    const written = didYouMean(to, others);
    const path = written && holderOf(written)?.path(written);
    const repairs = path ? [renaming(path, to)] : [];
    const reason = `the type ${code(type)} needs the key ${listed(choices.map(code), 'or')}`;
    secret.report('refused', 'type', reason, { related: [plain.path(), encoded.path()], repairs });
  }
}
