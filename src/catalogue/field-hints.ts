// Works out what an unknown key was meant to be.
import { compareReleases, operatorOfKind, RELEASES } from '../model/releases.ts';
import { didYouMean } from '../model/spelling.ts';
import { isMap, type Path, valueAt } from '../model/value.ts';
import { code, listed } from '../model/wording.ts';
import { type Context, fieldName } from './context.ts';
import { propertyMeant, withOperatorsEnding } from './intent.ts';
import { KINDS, propertyOf, type Schema, schemaOf } from './schemas.ts';
import type { Scope, Slot } from './screening.ts';

export interface Hint {
  readonly sentence: string;
  /** The field that was meant, from the resource's root. */
  readonly target?: Path;
  /** The key slipped out of its map, or into the one before it, so its indentation is at fault. */
  readonly slip?: 'outward' | 'inward';
  /** Another release of this very kind has the field. */
  readonly isOfOtherRelease?: boolean;
}

/** Besides the `tower_` prefix, which went in 0.10.0. */
const RENAMED = new Map([
  ['loadbalancer_annotations', 'service_annotations'],
  ['api_image', 'image'],
  ['api_image_version', 'image_version'],
  ['ui_image', 'image_web'],
  ['ui_image_version', 'image_web_version'],
]);

/** EDA's counterparts of AWX fields, where the name alone does not lead to them. */
const EDA_COUNTERPARTS = new Map([
  ['secret_key_secret', 'db_fields_encryption_secret'],
  ['postgres_configuration_secret', 'database.database_secret'],
  ['postgres_selector', 'database.node_selector'],
  ['image_pull_secret', 'image_pull_secrets'],
]);

export function schemaAtPath(root: Schema | undefined, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (schema, step) => schema && (typeof step === 'number' ? schema.items : propertyOf(schema, step)),
    root,
  );
}

function renamed({ scope, name }: Slot): Hint | undefined {
  const bare = name.replace(/^tower_/, '');
  const to = RENAMED.get(bare) ?? bare;
  const successor = propertyOf(scope.schema, bare) ? bare : to;
  if (successor === name || !propertyOf(scope.schema, successor)) return undefined;
  const isServiceType = successor === 'ingress_type' && /^(?:nodeport|loadbalancer)$/i.test(String(scope.value[name]));
  const sentence = isServiceType
    ? 'For this value it was renamed to `service_type`.'
    : `It was renamed to ${code(successor)}.`;
  return { sentence, target: [...scope.path, isServiceType ? 'service_type' : successor], isOfOtherRelease: true };
}

function inOtherReleases({ scope, name }: Slot, { kind, operator, release }: Context): Hint | undefined {
  const releases = RELEASES[operator];
  const has = (other: string): boolean => schemaAtPath(schemaOf(kind, other), [...scope.path, name]) !== undefined;
  const added = releases.find((other) => compareReleases(other, release) > 0 && has(other));
  if (added) {
    const where = added === 'main' ? "on the operator's `main` branch, after the last release" : `in ${added}`;
    return {
      sentence: `It was added ${where}: upgrade the operator and its CRDs, or remove the field.`,
      isOfOtherRelease: true,
    };
  }
  const last = releases.findLastIndex(has);
  return last < 0
    ? undefined
    : { sentence: `It was removed in ${releases[last + 1]}, so remove it here too.`, isOfOtherRelease: true };
}

function misspelt({ scope, name }: Slot): Hint | undefined {
  const meant = propertyMeant(name, scope.schema);
  return meant ? { sentence: `Did you mean ${code(meant)}?`, target: [...scope.path, meant] } : undefined;
}

/** The nearest known key above it takes such a key, so the line lacks its indentation. */
function indentedTooLittle({ scope, name }: Slot): Hint | undefined {
  const keys = Object.keys(scope.value);
  const previous = keys.slice(0, keys.indexOf(name)).findLast((key) => propertyOf(scope.schema, key));
  const schema = previous ? propertyOf(scope.schema, previous) : undefined;
  if (!previous || !schema) return undefined;
  if (!propertyOf(schema, name) && !(schema.additionalProperties && scope.value[previous] === null)) return undefined;
  const parent = [...scope.path, previous];
  return {
    sentence: `It belongs under ${fieldName(parent)}: indent it.`,
    target: [...parent, name],
    slip: 'outward',
  };
}

function indentedTooFar({ scope, name }: Slot): Hint | undefined {
  if (name === 'spec' && scope.path.join() === 'spec') {
    return { sentence: 'Its fields belong directly under the outer `spec`.', target: scope.path };
  }
  // In an item of `host_aliases`, `hostname` is the item's `hostnames` and not the spec's field.
  const near = typeof scope.path.at(-1) === 'number' ? propertyMeant(name, scope.schema) : undefined;
  if (near && !(near in scope.value)) return undefined;
  for (let outer: Scope | undefined = scope.outer; outer; outer = outer.outer) {
    if (!propertyOf(outer.schema, name)) continue;
    const place = outer.path.length ? `directly under ${fieldName(outer.path)}` : 'at the top level';
    return { sentence: `It belongs ${place}: indent it less.`, target: [...outer.path, name], slip: 'inward' };
  }
  return undefined;
}

/** A key of one of the maps in this map, such as a spec field at the top level. */
function inInnerMap({ scope, name }: Slot): Hint | undefined {
  const holders = Object.entries(scope.schema.properties ?? {}).filter(([, schema]) => propertyOf(schema, name));
  const [[holder] = [], second] = holders;
  if (!holder) return undefined;
  const parent = [...scope.path, holder];
  if (!second) return { sentence: `It belongs under ${fieldName(parent)}.`, target: [...parent, name] };
  const sentence = `It belongs one level down, such as under ${fieldName(parent)}.`;
  return scope.path.length > 1 ? { sentence, slip: 'outward' } : { sentence };
}

/** `labels` and `namespace`, written in the spec. */
function inMetadata({ scope, name }: Slot): Hint | undefined {
  const isMetadata = scope.path.join() === 'spec' && /^(?:name|namespace|labels)$/.test(name);
  return isMetadata ? { sentence: 'It belongs under `metadata`.' } : undefined;
}

/** `redis_resource_requirements` for EDA's `redis.resource_requirements`. */
function flattened({ scope, name }: Slot, { kind }: Context): Hint | undefined {
  const spellings = [
    ...(kind === 'EDA' && EDA_COUNTERPARTS.has(name) ? [EDA_COUNTERPARTS.get(name)?.split('.') ?? []] : []),
    ...Array.from(name.matchAll(/[_.]/g), ({ index }) => [name.slice(0, index), name.slice(index + 1)]),
    ['database', name.replace(/^postgres_/, '')],
  ];
  const path = spellings.find((each) => each[1] !== name && schemaAtPath(scope.schema, each));
  const target = path && [...scope.path, ...path];
  return target && { sentence: `Did you mean ${fieldName(target)}?`, target };
}

/** `extra_env` for `web_extra_env` and its like, or `admin_password` for `admin_password_secret`. */
function partOfName({ scope, name }: Slot): Hint | undefined {
  if (propertyOf(scope.schema, 'setting')) return { sentence: 'Each item takes `setting` and `value`.' };
  if (propertyOf(scope.schema, `${name}_secret`)) {
    return { sentence: `Put the value in a Secret, and name that in ${code(`${name}_secret`)}.` };
  }
  const part = withOperatorsEnding(name);
  const longer = Object.keys(scope.schema.properties ?? {}).filter((field) => field.endsWith(`_${part}`));
  const [only, second] = longer;
  if (only && !second && part.includes('_')) {
    return { sentence: `Did you mean ${code(only)}?`, target: [...scope.path, only] };
  }
  // The web and task pods are what most people mean.
  const likely = longer.length > 3 ? longer.filter((field) => /^(?:web|task)_/.test(field)) : longer;
  return likely.length ? { sentence: `Did you mean ${listed(likely.map(code), 'or')}?` } : undefined;
}

function ofOtherKind({ scope, name }: Slot, { kind }: Context): string | undefined {
  if (scope.path.join() !== 'spec') return undefined;
  const owner = KINDS.find((other) => {
    const release = RELEASES[operatorOfKind(other)].at(-1) ?? '';
    return other !== kind && schemaAtPath(schemaOf(other, release), ['spec', name])?.type !== undefined;
  });
  return owner && `That is an ${owner} field.`;
}

/** A misspelling of a field that only a later release has. */
function misspeltAndNewer(slot: Slot, context: Context): Hint | undefined {
  const newest = schemaAtPath(schemaOf(context.kind, RELEASES[context.operator].at(-1) ?? ''), slot.scope.path);
  const meant = didYouMean(slot.name, Object.keys(newest?.properties ?? {}));
  const hint =
    meant && !propertyOf(slot.scope.schema, meant) ? inOtherReleases({ ...slot, name: meant }, context) : undefined;
  return hint && { sentence: `Did you mean ${code(meant)}? ${hint.sentence}` };
}

const GUESSES = [
  renamed,
  indentedTooLittle,
  inOtherReleases,
  indentedTooFar,
  misspelt,
  flattened,
  inInnerMap,
  inMetadata,
  misspeltAndNewer,
  partOfName,
];

export function hintFor(slot: Slot, context: Context): Hint {
  let hint: Hint | undefined;
  for (const guess of GUESSES) hint ??= guess(slot, context);
  const owner = hint?.slip || hint?.isOfOtherRelease ? undefined : ofOtherKind(slot, context);
  const existing = hint?.target && valueAt(context.root.value, hint.target);
  const isTaken = existing !== undefined && existing !== null && !(isMap(existing) && hint?.target === slot.scope.path);
  const sentences = [owner, hint?.sentence, isTaken && 'That field is set too, so keep one of them.'].filter(Boolean);
  return { ...hint, sentence: sentences.join(' ') || 'Remove it.' };
}
