import { isUtf8 } from 'node:buffer';
import { spelledText } from '../../catalogue/yaml-text.ts';
import { validateObject } from '../../kubernetes/validate.ts';
import type { Violation } from '../../kubernetes/violation.ts';
import type { Manifest } from '../../model/build.ts';
import type { Change, Fix } from '../../model/fix.ts';
import { fix, setTo } from '../../model/fix.ts';
import { memoized } from '../../model/memo.ts';
import type { MapNode } from '../../model/node.ts';
import type { Problem } from '../../model/problem.ts';
import type { Ref } from '../../model/ref.ts';
import type { Evaluation } from '../../model/rule.ts';
import { mapAt, valueAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { fixesFor } from './fixes.ts';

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
    return typeof value === 'string' ? [] : [setTo(at, spelledText(at))];
  });
  return fix(
    'Change `data` to `stringData`, which takes plain text',
    { op: 'rename', at: { root, path: ['data'] }, to: 'stringData' },
    ...quoted,
  );
}

function plainTextFixes(at: Ref, root: MapNode): Fix[] {
  if (isAllPlain(root)) return [sectionFix(root)];
  const text = spelledText(at);
  if (typeof valueAt(root.value, at.path) === 'object' || looksEncoded(text)) return [];
  return [fix('Encode the value', setTo(at, Buffer.from(text).toString('base64')))];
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

const problemsOf = memoized((manifest: Manifest): readonly Problem[] => {
  const { kind, apiVersion, node } = manifest;
  if (kind !== 'Secret' || apiVersion !== 'v1' || node.value.sops) return [];
  const violations = validateObject(node.value);
  const unencoded = violations.filter(({ expected }) => expected?.kind === 'byte');
  const repeats = new Set(unencoded.length > 1 && isAllPlain(node) ? unencoded.slice(1) : []);
  return violations.filter((violation) => !repeats.has(violation)).map((violation) => problemOf(violation, manifest));
});

/** What strict validation refuses in the Secrets beside an installation, and in others that it uses. */
export function secretProblems({ installation: { build, secrets } }: Evaluation): readonly Problem[] {
  return [...secrets.values()].flatMap(({ manifest, complete }) => {
    const problems = problemsOf(manifest);
    if (complete || !problems.length) return problems;
    // One from another build may be a mere sample. Keys from outside the repository may be those that its type needs.
    return build.manifests.includes(manifest) ? problems.filter(({ at }) => at.path[0] !== 'type') : [];
  });
}
