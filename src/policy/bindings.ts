import { isDeepStrictEqual } from 'node:util';
import { fieldsOf } from '../catalogue/index.ts';
import { podSpecPath } from '../kubernetes/pod/location.ts';
import { lazy } from '../model/lazy.ts';
import { memoized } from '../model/memo.ts';
import type { Evaluation, Subject } from '../model/rule.ts';
import { formatPath, listAt, mapAt, type Path, type Value, type ValueMap, valueAt } from '../model/value.ts';
import { redactedObject, redactedValue } from '../redact/values.ts';
import { databaseOf } from '../rules/facts/database.ts';
import { secretFor } from '../rules/facts/secrets.ts';

function containersOf(object: ValueMap): ValueMap[] {
  const pod = podSpecPath(object);
  const workload = valueAt(object, ['metadata', 'name']);
  return ['initContainers', 'containers'].flatMap((list) =>
    (pod ? listAt(object, [...pod, list]) : []).map((container) => ({
      ...mapAt(container, []),
      workload,
      init: list !== 'containers',
    })),
  );
}

/**
 * What a policy sees of one revision. Credentials are masked here, before any expression can take them apart.
 * Each part is worked out when an expression first names it.
 */
function stateOf({ installation, admission, rendering }: Evaluation): ValueMap {
  const { resource, release, operator } = installation;
  const masked = lazy(() => redactedValue(resource.node));
  const spec = lazy(() => {
    const hidden = Object.entries(mapAt(masked(), ['spec'])).filter(
      ([field, value]) =>
        field in admission.spec && !isDeepStrictEqual(value, valueAt(resource.node.value, ['spec', field])),
    );
    // An empty field means the same as an absent one, and `has()` should say so.
    return Object.fromEntries([...Object.entries(admission.spec), ...hidden].filter(([, value]) => value !== null));
  });
  const objects = lazy(() => rendering?.objects.map(redactedObject) ?? []);
  const containers = lazy(() => objects().flatMap(containersOf));
  const facts = lazy(() => {
    const fields = [...(fieldsOf(resource.kind, release.crdVersion) ?? [])];
    return {
      operator,
      version: release.version,
      declared: release.declared ?? null,
      certainty: release.certainty,
      fields,
    };
  });
  const database = lazy(() => {
    const { managed, major } = databaseOf(installation);
    return {
      managed: managed ?? null,
      version: major,
      keyIsGenerated: secretFor(installation, 'encryption').generated,
    };
  });
  const parts = { resource: masked, spec, objects, containers, release: facts, database };
  return Object.defineProperties(
    {},
    Object.fromEntries(Object.entries(parts).map(([name, get]) => [name, { get, enumerable: true }])),
  );
}

const sharedBindings = memoized(
  (subject: Subject): ValueMap =>
    Object.assign(stateOf(subject), {
      cluster: subject.cluster as unknown as ValueMap,
      before: subject.before ? stateOf(subject.before) : null,
    }),
);

/** The variables of a policy's expressions while it judges one path. */
export function bindingsAt(subject: Subject, path: Path): ValueMap {
  const common = sharedBindings(subject);
  const value: Value = valueAt(path[0] === 'spec' ? common : common.resource, path) ?? null;
  return Object.assign(Object.create(common), { path: formatPath(path), key: path.at(-1), value });
}
