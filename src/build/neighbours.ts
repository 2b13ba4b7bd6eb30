import type { Manifest } from '../model/build.ts';
import { memoized } from '../model/memo.ts';
import { isList, isMap, type Value, valueAt } from '../model/value.ts';

/** The Secrets that the operators use, by the resource's name and these endings, when the spec names none. */
const DEFAULT_SECRETS = `admin-password secret-key postgres-configuration old-postgres-configuration broadcast-websocket
  receptor-ca receptor-work-signing ee-pull-credentials db-fields-encryption-secret redis-configuration`.split(/\s+/);

const NAMING_KEY = /secret|claim|class|pvc|^nodeport_port$|^(?:deployment|backup)_name$|^name$/i;
const NAME_IN_TEXT = /(?:secretName|claimName|name)["']?: *["']?([a-z\d][\w.-]*)/g;

function collect(value: Value | undefined, key: string, names: Set<string>): void {
  if (isList(value)) for (const item of value) collect(item, key, names);
  else if (isMap(value)) for (const [name, child] of Object.entries(value)) collect(child, name, names);
  else if (typeof value === 'string' && value.includes(':')) {
    for (const [, name = ''] of value.matchAll(NAME_IN_TEXT)) names.add(name);
  } else if (value && NAMING_KEY.test(key)) names.add(String(value));
}

/** The names of the objects that a custom resource may use, and the node port that it takes. */
export const namesUsedBy = memoized((resource: Manifest): ReadonlySet<string> => {
  const names = new Set(DEFAULT_SECRETS.map((ending) => `${resource.name}-${ending}`));
  collect(valueAt(resource.node.value, ['spec']), '', names);
  return names;
});
