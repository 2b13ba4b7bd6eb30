import { validateObject } from '../../kubernetes/validate.ts';
import type { Violation } from '../../kubernetes/violation.ts';
import type { Build, Manifest } from '../../model/build.ts';
import type { Installation } from '../../model/installation.ts';
import type { Ref } from '../../model/node.ts';
import type { Fix, Problem } from '../../model/problem.ts';
import type { Evaluation } from '../../model/rule.ts';
import { isMap, mapAt, type ValueMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fixesFor } from './fixes.ts';
import { spelledText } from './retype.ts';

/** Secrets that the operators look for by themselves, after the name of the resource. */
const CONVENTIONAL = ['admin-password', 'secret-key', 'postgres-configuration', 'db-fields-encryption-secret'];

/** Text in `data` that is plainly not base64, damaged or otherwise, belongs in `stringData`. */
function plainTextFixes(at: Ref, secret: ValueMap): Fix[] {
  const text = spelledText(at);
  const key = String(at.path.at(-1));
  const data = mapAt(secret, ['data']);
  if (typeof data[key] === 'object' || (typeof data[key] === 'string' && /^[A-Za-z\d+/]{16}|=\s*$/.test(text)))
    return [];
  const title = 'Move it to `stringData`, which takes plain text';
  if (Object.keys(data).length === 1 && !secret.stringData && typeof data[key] === 'string') {
    return [{ title, changes: [{ op: 'rename', at: { ...at, path: ['data'] }, to: 'stringData' }] }];
  }
  const moved = { op: 'set', at: { ...at, path: ['stringData', key] }, value: text } as const;
  return [{ title, changes: [{ op: 'remove', at }, moved] }];
}

function problemOf(violation: Violation, { node, name }: Manifest): Problem {
  const at = { root: node, path: violation.path, key: violation.key };
  const object = { value: node.value, links: [{ path: [], from: { root: node, path: [] }, verbatim: true }] };
  const isEncoding = violation.expected?.kind === 'byte';
  const fixes = isEncoding ? plainTextFixes(at, node.value) : fixesFor([{ violation, object }]);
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
  return violations.map((violation) => problemOf(violation, manifest));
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
