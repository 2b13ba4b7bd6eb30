import type { ErrorObject } from 'ajv';
import type { Fix } from '../model/fix.ts';
import { fix, setTo } from '../model/fix.ts';
import { type Node, nodeAt } from '../model/node.ts';
import type { Problem } from '../model/problem.ts';
import type { Ref } from '../model/ref.ts';
import { below } from '../model/ref.ts';
import { didYouMean } from '../model/spelling.ts';
import { formatPath, type Path } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';

interface Validator {
  (value: unknown): boolean;
  errors?: ErrorObject[] | null;
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  object: 'a map',
  array: 'a list',
  string: 'text',
  number: 'a number',
  boolean: '`true` or `false`',
};

function pathOf(root: Node, pointer: string): Path {
  const path: (string | number)[] = [];
  for (const step of pointer.split('/').slice(1)) {
    path.push(nodeAt(root, path)?.type === 'list' ? Number(step) : step.replaceAll('~1', '/').replaceAll('~0', '~'));
  }
  return path;
}

/** Reports a name that is not among the known ones, with the correction if one is evident. */
export function unknownName(at: Ref, name: string, known: Iterable<string>, complaint: string, hint: string): Problem {
  const meant = didYouMean(name, known);
  if (!meant) return { at, message: `${complaint} ${hint}` };
  const correction: Fix = fix(`Write ${code(meant)}`, at.key ? { op: 'rename', at, to: meant } : setTo(at, meant));
  return { at, message: `${complaint} Did you mean ${code(meant)}?`, fixes: () => [correction] };
}

function describe({ keyword, params, parentSchema, data }: ErrorObject, at: Ref): Problem {
  const subject = at.path.length ? code(formatPath(at.path)) : 'The document';
  switch (keyword) {
    case 'additionalProperties': {
      const known = Object.keys(parentSchema?.properties ?? {});
      const name = String(params.additionalProperty);
      const hint = `The keys are ${listed(known.map(code))}.`;
      return unknownName({ ...below(at, name), key: true }, name, known, `${code(name)} is not a known key.`, hint);
    }
    case 'enum': {
      const allowed: string[] = params.allowedValues;
      const hint = `Write ${listed(allowed.map(code), 'or')}.`;
      return unknownName(at, String(data), allowed, `${subject} has a value that is not allowed.`, hint);
    }
    case 'required':
      return {
        at,
        message: `${subject} needs the key ${code(params.missingProperty)}.`,
        variant: params.missingProperty,
      };
    case 'type': {
      const types: string[] = [params.type].flat();
      const names = types.map((type) => TYPE_NAMES[type] ?? type);
      const wrap: Fix = fix('Make it a list', setTo(at, [String(data)]));
      const fixes = (): Fix[] => (types.includes('array') && typeof data === 'string' ? [wrap] : []);
      return { at, message: `${subject} must be ${listed(names, 'or')}.`, fixes };
    }
    case 'minItems':
      return { at, message: `${subject} must not be empty.` };
    default:
      return { at, message: `${subject} must be ${parentSchema?.title}.` };
  }
}

/** What a document breaks of its schema, each on the line at fault. */
export function schemaProblems(validate: Validator, root: Node): Problem[] {
  const errors = validate(root.value) ? [] : (validate.errors ?? []);
  // A misspelt key is also a missing one, but that is one mistake.
  const misspelt = new Set(
    errors
      .filter(({ keyword }) => keyword === 'additionalProperties')
      .map(({ instancePath, params, parentSchema }) => {
        return `${instancePath}/${didYouMean(params.additionalProperty, parentSchema?.required ?? [])}`;
      }),
  );
  return errors
    .filter(
      ({ instancePath, params }) =>
        !params.missingProperty || !misspelt.has(`${instancePath}/${params.missingProperty}`),
    )
    .map((error) => describe(error, { root, path: pathOf(root, error.instancePath) }));
}
