import { isUtf8 } from 'node:buffer';
import { validateObject } from '../../kubernetes/validate.ts';
import type { Violation } from '../../kubernetes/violation.ts';
import type { Build, Manifest } from '../../model/build.ts';
import type { Installation } from '../../model/installation.ts';
import type { MapNode, Ref } from '../../model/node.ts';
import type { Change, Fix, Problem } from '../../model/problem.ts';
import type { Evaluation } from '../../model/rule.ts';
import { isMap, mapAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fixesFor } from './fixes.ts';
import { spelledText } from './retype.ts';

/** Secrets that the operators look for by themselves, after the name of the resource. */
const CONVENTIONAL = ['admin-password', 'secret-key', 'postgres-configuration', 'db-fields-encryption-secret'];

const MOVE = 'to `stringData`, which takes plain text';

/** Damaged base64 has no evident meaning. */
const looksEncoded = (text: string): boolean => /^[A-Za-z\d+/]{16}|=\s*$/.test(text);

/** Whether nothing in `data` was encoded. A word such as `postgres` is base64 by chance, but not of any text. */
function isAllPlain(root: MapNode): boolean {
  const values = Object.values(mapAt(root.value, ['data']));
  const isPlain = (text: string): boolean =>
    !looksEncoded(text) && (text.length % 4 > 0 || /[^A-Za-z\d+/]/.test(text) || !isUtf8(Buffer.from(text, 'base64')));
  return (
    root.value.stringData === undefined &&
    values.every((value) => typeof value !== 'object' && (typeof value !== 'string' || isPlain(value)))
  );
}

function sectionFix(root: MapNode): Fix {
  const quoted = Object.entries(mapAt(root.value, ['data'])).flatMap(([key, value]): Change[] => {
    const at = { root, path: ['data', key] };
    return typeof value === 'string' ? [] : [{ op: 'set', at, value: spelledText(at) }];
  });
  return {
    title: `Change \`data\` ${MOVE}`,
    changes: [{ op: 'rename', at: { root, path: ['data'] }, to: 'stringData' }, ...quoted],
  };
}

function plainTextFixes(at: Ref, root: MapNode): Fix[] {
  if (isAllPlain(root)) return [sectionFix(root)];
  const text = spelledText(at);
  if (typeof valueAt(root.value, at.path) === 'object' || looksEncoded(text)) return [];
  const moved = { op: 'set', at: { root, path: at.path.with(0, 'stringData') }, value: text } as const;
  return [{ title: `Move it ${MOVE}`, changes: [{ op: 'remove', at }, moved] }];
}

function problemOf(violation: Violation, { node, name }: Manifest): Problem {
  const at = { root: node, path: violation.path, key: violation.key };
  const object = { value: node.value, links: [{ path: [], from: { root: node, path: [] }, verbatim: true }] };
  const isEncoding = violation.expected?.kind === 'byte';
  const fixes = isEncoding ? plainTextFixes(at, node) : fixesFor([{ violation, object }]);
  const advice = fixes[0]?.title ?? (isEncoding ? 'Encode it again, or give the plain text under `stringData`' : '');
  return {
    message: `The API server refuses Secret ${code(name)}, because ${violation.reason}.${advice && ` ${advice}.`}`,
    at,
    fixes: () => fixes,
  };
}

function problemsOf(manifest: Manifest, isComplete: boolean): Problem[] {
  const { kind, apiVersion, node } = manifest;
  if (kind !== 'Secret' || apiVersion !== 'v1' || node.value.sops) return [];
  // Keys that come from a file outside the repository may be the ones that its type needs.
  const violations = validateObject(node.value).filter(({ path }) => isComplete || path[0] !== 'type');
  const unencoded = violations.filter(({ expected }) => expected?.kind === 'byte');
  const repeats = new Set(unencoded.length > 1 && isAllPlain(node) ? unencoded.slice(1) : []);
  return violations.filter((violation) => !repeats.has(violation)).map((violation) => problemOf(violation, manifest));
}

const problemsByBuild = new WeakMap<Build, { problems: Problem[]; secrets: ReadonlySet<Manifest> }>();

/** The names of the Secrets that the operator would read. */
function usedNames({ resource }: Installation): unknown[] {
  const spec = mapAt(resource.node.value, ['spec']);
  const named = Object.values(spec).flatMap((value) => (isMap(value) ? Object.values(value) : value));
  return [...named, ...CONVENTIONAL.map((suffix) => `${resource.name}-${suffix}`)];
}

/** What strict validation refuses in the Secrets of an installation's build, and in others that it uses. */
export function secretProblems({ installation }: Evaluation): readonly Problem[] {
  const { build, secrets } = installation;
  let own = problemsByBuild.get(build);
  if (!own) {
    const manifests = build.manifests.filter(({ kind }) => kind === 'Secret');
    const isComplete = ({ name }: Manifest): boolean => secrets.get(name)?.complete ?? !build.gaps.length;
    own = { problems: manifests.flatMap((each) => problemsOf(each, isComplete(each))), secrets: new Set(manifests) };
    problemsByBuild.set(build, own);
  }
  const used = new Set(secrets.size ? usedNames(installation) : []);
  const others = [...used].flatMap((name) => {
    const secret = typeof name === 'string' ? secrets.get(name) : undefined;
    return secret && !own.secrets.has(secret.manifest) ? problemsOf(secret.manifest, secret.complete) : [];
  });
  return [...own.problems, ...others];
}
