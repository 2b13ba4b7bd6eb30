import { fix } from '../../model/fix.ts';
import type { KnownSecret } from '../../model/installation.ts';
import { UNKNOWN } from '../../model/placeholder.ts';
import { didYouMean } from '../../model/spelling.ts';
import { code, listed } from '../../model/wording.ts';
import { Field } from './field.ts';

/** Names that people give a key in place of the one that the operator reads. */
const SYNONYMS: Readonly<Record<string, RegExp>> = {
  password: /pass(?:word|wd)?$|^pwd$/i,
  username: /user(?:_?name)?$/i,
  database: /^(?:db|db[-_]?name|name)$|database(?:[-_]?name)?$/i,
  host: /host(?:name)?$|^server$/i,
  port: /port$/i,
  url: /url$|^(?:registry|server)$/i,
};

/** A Secret as the operator reads it. One that the repository does not show is taken to have what is needed. */
export class SecretReader {
  private readonly secret: KnownSecret | undefined;
  private readonly asked = new Set<string>();

  /** `name` is the field that names the Secret, or a constant for a name that the operator looks for by itself. */
  constructor(readonly name: Field) {
    this.secret = name.run.installation.secrets.get(name.text);
  }

  get inRepository(): boolean {
    return this.secret !== undefined;
  }

  /** Whether the key is certainly absent. */
  lacks(key: string): boolean {
    return this.secret?.complete === true && !this.secret.keys.has(key);
  }

  /** Whether a database Secret asks for the operator's own PostgreSQL. Undefined if the repository does not show it. */
  isManaged(): boolean | undefined {
    const type = this.optional('type');
    return this.lacks('type') || (type.defined && !type.unknown) ? type.text === 'managed' : undefined;
  }

  /** A key that may be absent: its value is undefined if it is not shown, and unknown if it is hidden. */
  optional(key: string): Field {
    this.asked.add(key);
    const entry = this.secret?.keys.get(key);
    return new Field(
      this.name.run,
      entry?.at ?? this.name.ref,
      entry && (entry.value ?? UNKNOWN),
      entry ? undefined : [],
    );
  }

  /** Keys without which the run stops. Those that are absent get one problem between them, and unknown values. */
  require<Key extends string>(...keys: readonly Key[]): Record<Key, Field> {
    const fields = keys.map((key) => [key, this.optional(key).or(UNKNOWN)]);
    for (const key of keys) this.reportUndecodable(key);
    const missing = keys.filter((key) => this.lacks(key));
    if (missing.length) this.reportMissing('missing-secret-key', missing, 'and the rollout stops');
    return Object.fromEntries(fields);
  }

  /** A key without which the operator carries on and leaves something out. Says whether it may be there. */
  expect(key: string, consequence: string): boolean {
    this.asked.add(key);
    if (this.lacks(key)) this.reportMissing('ignored-secret-key', [key], consequence);
    return !this.lacks(key);
  }

  /** Warns if the Secret has this key, which the release does not read. */
  reportIgnoredKey(key: string, advice: string, renameTo?: string): void {
    const { run, text } = this.name;
    const at = this.secret?.keys.get(key)?.at;
    if (!at) return;
    const message = `Operator ${run.release} never reads the key ${code(key)} of Secret ${code(text)}, so it has no effect. ${advice}`;
    const fixes = renameTo ? [fix('Rename the key', { op: 'rename', at, to: renameTo })] : [];
    run.report('ignored-secret-key', { ...at, key: true }, message, { fixes: () => fixes });
  }

  /** Warns of keys that are evident misspellings of optional ones that were asked for and are absent. */
  reportMisspeltKeys(): void {
    const absent = [...this.asked].filter((key) => this.lacks(key));
    for (const key of this.secret?.keys.keys() ?? []) {
      const meant = this.asked.has(key) ? undefined : didYouMean(key, absent);
      if (meant) this.reportIgnoredKey(key, `Rename it to ${code(meant)}.`, meant);
    }
  }

  /** A word such as `postgres` is base64 by chance, so the API server takes it under `data`. */
  private reportUndecodable(key: string): void {
    const entry = this.secret?.keys.get(key);
    if (entry?.at.path[0] !== 'data' || !entry.value?.includes('\uFFFD')) return;
    const message = `Values under \`data\` are read as base64, and ${code(key)} decodes to bytes that are not text, so the operator does not get what is written here. Encode the value, or move it under \`stringData\`.`;
    this.name.run.report('altered-value', entry.at, message);
  }

  /** The key that evidently stands for `wanted`. */
  private standIn(wanted: string, onlyOneWanted: boolean): string | undefined {
    const spare = [...(this.secret?.keys.keys() ?? [])].filter((key) => !this.asked.has(key));
    const alike = spare.filter((key) => didYouMean(key, [wanted]) || SYNONYMS[wanted]?.test(key));
    const candidates = alike.length || !onlyOneWanted ? alike : spare;
    return candidates.length === 1 ? candidates[0] : undefined;
  }

  private reportMissing(
    rule: 'missing-secret-key' | 'ignored-secret-key',
    missing: readonly string[],
    consequence: string,
  ): void {
    const { name, secret } = this;
    if (!secret) return;
    const renames = missing.flatMap((to) => {
      const key = this.standIn(to, this.asked.size === 1);
      const at = key === undefined ? undefined : secret.keys.get(key)?.at;
      return at ? [{ key, change: { op: 'rename', at, to } as const }] : [];
    });
    for (const key of missing) this.asked.delete(key);
    const evident = renames.length === missing.length;
    const advice = evident
      ? `Rename ${listed(renames.map(({ key, change }) => `${code(key)} to ${code(change.to)}`))}.`
      : `Add ${missing.length > 1 ? 'them' : 'it'} to the Secret.`;
    const keys = `${missing.length > 1 ? 'keys' : 'key'} ${listed(missing.map((key) => code(key)))}`;
    const message = `Operator ${name.run.release} looks for the ${keys} in Secret ${code(name.text)}, finds nothing, ${consequence}. ${advice}`;
    const [first] = renames;
    const at =
      evident && first ? { ...first.change.at, key: true } : { root: secret.manifest.node, path: ['metadata', 'name'] };
    const fixes = evident ? [fix('Rename the key', ...renames.map(({ change }) => change))] : [];
    name.run.report(rule, at, message, {
      variant: missing.join(),
      restsOn: name.written ? [name] : [],
      fixes: () => fixes,
    });
  }
}
