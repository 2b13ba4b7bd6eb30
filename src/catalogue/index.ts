import type { Installation } from '../model/installation.ts';
import { holdsPlaceholder } from '../model/placeholder.ts';
import type { RaisedProblem } from '../model/problem.ts';
import type { Admission } from '../model/rendering.ts';
import { isMap, mapAt, type Path, startsWith, valueAt } from '../model/value.ts';
import { brokenConditions } from './conditions.ts';
import { type Context, fieldName, REFUSED, SCHEMA_RULE } from './context.ts';
import { invalidMetadata, unknownKind, wrongApiVersion } from './identity.ts';
import { schemaOf } from './schemas.ts';
import { defaultsOf, Screening } from './screening.ts';
import { unknownFields } from './unknown-fields.ts';
import { wrongValueProblem } from './wrong-values.ts';

export { SCHEMA_RULE } from './context.ts';
export { fieldsOf, jsonSchemaOf, KINDS } from './schemas.ts';

function missingField(path: Path, { root, release }: Context): RaisedProblem {
  // Without a spec the API server checks nothing, and it is the operator that finds the field missing.
  const isChecked = path[0] !== 'spec' || isMap(valueAt(root.value, ['spec']));
  const outcome = isChecked ? REFUSED : 'The operator stops with an error';
  const message = `Operator ${release} requires ${fieldName(path)}, which is not set. ${outcome}. Add it.`;
  return { rule: SCHEMA_RULE.required, message, at: { root, path, key: true } };
}

/** Does to a custom resource what the API server does, with strict validation, under the CRDs of its release. */
export function admit({ resource, operator, release, build }: Installation): Admission {
  const { node: root, kind } = resource;
  const context: Context = { root, kind, operator, release: release.crdVersion };
  const schema = schemaOf(kind, context.release);
  if (!schema) return { spec: mapAt(root.value, ['spec']), refused: [['spec']], problems: [unknownKind(context)] };

  const screening = new Screening(root, build.tool === 'plain');
  const admitted = screening.admit({ ...root.value, spec: root.value.spec ?? {} }, schema, []);
  const unknown = unknownFields(screening.unknown, context);
  const metadata = invalidMetadata(mapAt(admitted, ['metadata']), context);
  const refused = [
    ...unknown.refused,
    ...screening.undecided,
    ...screening.wrong.map(({ path }) => path),
    ...metadata.filter(({ at }) => !holdsPlaceholder(valueAt(root.value, at.path))).map(({ at }) => at.path),
  ];
  const isNameless =
    (valueAt(root.value, ['metadata', 'name']) ?? valueAt(root.value, ['metadata', 'generateName']) ?? '') === '';
  const missing = [
    ...(isNameless ? [['metadata', 'name']] : []),
    ...screening.missing.map(({ scope, name }) => [...scope.path, name]),
  ].filter((path) => !refused.some((other) => startsWith(path, other)));
  const conditions = screening.constrained.flatMap((scope) => brokenConditions(scope, refused, context));
  const spec = valueAt(admitted, ['spec']);
  return {
    spec: isMap(spec) ? spec : defaultsOf(schema.properties?.spec ?? {}),
    refused: [...refused, ...missing, ...conditions.map(({ at }) => at.path)],
    problems: [
      ...wrongApiVersion(context),
      ...metadata,
      ...unknown.problems,
      ...screening.wrong.map((wrong) => wrongValueProblem(wrong, context)),
      ...missing.map((path) => missingField(path, context)),
      ...conditions,
    ],
  };
}
