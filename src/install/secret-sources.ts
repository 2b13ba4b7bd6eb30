import { groupOf } from '../build/kinds.ts';
import { isPartial } from '../build/partial.ts';
import type { Manifest } from '../model/build.ts';
import type { KnownSecret, SecretKey } from '../model/installation.ts';
import { memoized } from '../model/memo.ts';
import { hasTemplateMarks, isPlaceholder } from '../model/placeholder.ts';
import type { Ref } from '../model/ref.ts';
import { below, itemsIn, rootOf, textIn, valueIn } from '../model/ref.ts';
import { didYouMean } from '../model/spelling.ts';
import { isMap, mapAt, type Value } from '../model/value.ts';

type Keys = [string, SecretKey][];
type Read = (value: Value | undefined) => string | undefined;

const unknown: Read = () => undefined;

const literal: Read = (value) =>
  value === undefined || typeof value === 'object' || isPlaceholder(value) ? undefined : String(value);

const decoded: Read = (value) =>
  typeof value === 'string' && /^[A-Za-z\d+/=\s]*$/.test(value)
    ? literal(Buffer.from(value, 'base64').toString())
    : undefined;

const untemplated: Read = (value) => (hasTemplateMarks(value) ? undefined : literal(value));

function keysAt(at: Ref, read: Read): Keys {
  const map = valueIn(at);
  return Object.entries(isMap(map) ? map : {}).map(([key, written]) => {
    const value = read(written);
    return [key, { at: below(at, key), ...(value !== undefined && { value }) }];
  });
}

interface Description {
  readonly name?: string | undefined;
  readonly keys: Keys;
  readonly complete: boolean;
}

function plainSecret(root: Ref): Description {
  const annotations = JSON.stringify(valueIn(root, 'metadata', 'annotations') ?? {});
  // These annotations ask a controller or plugin to fill the Secret in.
  const filledIn = /replicat|reflects|secret-generator|autogenerate|vault|service-account\.name/.test(annotations);
  const opaque = ['data', 'stringData'].some((field) => typeof valueIn(root, field) === 'string');
  // A misspelt section has a finding of its own, and its keys are not missing as well.
  const isMisspelt = Object.keys(mapAt(valueIn(root), [])).some((field) => didYouMean(field, ['data', 'stringData']));
  return {
    keys: [...keysAt(below(root, 'data'), decoded), ...keysAt(below(root, 'stringData'), literal)],
    complete: !filledIn && !opaque && !isMisspelt,
  };
}

function externalSecret(spec: Ref): Description {
  const template = below(spec, 'target', 'template');
  const templated = keysAt(below(template, 'data'), untemplated);
  const templateFrom = itemsIn(template, 'templateFrom').length > 0;
  const usesFetched = (!templated.length && !templateFrom) || textIn(template, 'mergePolicy') === 'Merge';
  const fetched = itemsIn(spec, 'data').map((item): Keys[number] => [
    textIn(item, 'secretKey') ?? '',
    { at: below(item, 'secretKey') },
  ]);
  const addsToAnother = /^(?:Merge|None)$/.test(textIn(spec, 'target', 'creationPolicy') ?? '');
  return {
    name: textIn(spec, 'target', 'name'),
    keys: [...(usesFetched ? fetched : []), ...templated],
    complete:
      !templateFrom && !addsToAnother && !(usesFetched && (itemsIn(spec, 'dataFrom').length || !fetched.length)),
  };
}

function sealedSecret(root: Ref): Description {
  const spec = below(root, 'spec');
  return {
    keys: [...keysAt(below(spec, 'encryptedData'), unknown), ...keysAt(below(spec, 'template', 'data'), untemplated)],
    complete:
      !valueIn(root, 'metadata', 'annotations', 'sealedsecrets.bitnami.com/patch') &&
      isMap(valueIn(spec, 'encryptedData')),
  };
}

/** Whether cert-manager adds `ca.crt` depends on the issuer. */
function certificate(at: Ref): Description[] {
  const name = textIn(at);
  return name ? [{ name, keys: ['tls.crt', 'tls.key'].map((key) => [key, { at }]), complete: false }] : [];
}

const namedOnly = (name: string | undefined): Description[] => [{ name, keys: [], complete: false }];

function describe(manifest: Manifest): Description[] {
  const root = rootOf(manifest.node);
  const spec = below(root, 'spec');
  switch (manifest.kind) {
    case 'Secret':
      return manifest.apiVersion === 'v1' ? [plainSecret(root)] : [];
    case 'ExternalSecret':
      return groupOf(manifest) === 'external-secrets.io' ? [externalSecret(spec)] : namedOnly(undefined);
    case 'SealedSecret':
      return [sealedSecret(root)];
    case 'Certificate':
      return certificate(below(spec, 'secretName'));
    case 'SopsSecret':
      return itemsIn(spec, 'secretTemplates').map((item) => ({ ...plainSecret(item), name: textIn(item, 'name') }));
    case 'VaultStaticSecret':
    case 'VaultDynamicSecret':
    case 'VaultPKISecret':
      return namedOnly(textIn(spec, 'destination', 'name'));
    case 'SecretProviderClass':
      return itemsIn(spec, 'secretObjects').flatMap((item) => namedOnly(textIn(item, 'secretName')));
    case 'OnePasswordItem':
    case 'VaultSecret':
      return namedOnly(undefined);
    default:
      return [];
  }
}

/** The Secrets that an object is, or has a controller create. */
export const secretsFrom = memoized((manifest: Manifest): readonly KnownSecret[] =>
  describe(manifest).map(({ name, keys, complete }) => ({
    name: name ?? manifest.name,
    keys: new Map(keys),
    complete: complete && !isPartial(manifest) && !keys.some(([key]) => isPlaceholder(key)),
    manifest,
  })),
);
