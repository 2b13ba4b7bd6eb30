import type { Manifest } from '../../../model/build.ts';
import { type Node, scalarNode } from '../../../model/node.ts';
import { UNKNOWN } from '../../../model/placeholder.ts';
import { isList, isMap, type Path } from '../../../model/value.ts';
import { printed } from '../values.ts';
import { type Chart, type Draft, named } from './chart.ts';
import { coreObject, NO_PART, type Part } from './part.ts';

type Data = Readonly<Record<string, Node>>;

interface CustomSecret {
  readonly field: string;
  readonly suffix: string;
  readonly type?: string;
  /** The values that it reads, beside `enabled` and `secretName`. */
  readonly inputs: readonly string[];
  data(chart: Chart, entry: Path): Data;
}

const DEFAULT_REGISTRY = 'https://index.docker.io/v1/';

const text = (chart: Chart, entry: Path, input: string): Node =>
  chart.requiredText([...entry, input], [...entry, 'enabled']);
const quoted = (chart: Chart, entry: Path, input: string): Node =>
  chart.quoted(chart.required([...entry, input], [...entry, 'enabled']));

function single(field: string, suffix: string, key: string, input: string, read = text): CustomSecret {
  return { field, suffix, inputs: [input], data: (chart, entry) => ({ [key]: read(chart, entry, input) }) };
}

function keyPair(chart: Chart, entry: Path): Data {
  return { 'tls.key': text(chart, entry, 'key'), 'tls.crt': text(chart, entry, 'certificate') };
}

function ingressKeyPair(chart: Chart, entry: Path): Data {
  const selfSigned = [...entry, 'selfSignedCert'];
  if (!chart.isOn(selfSigned)) return keyPair(chart, entry);
  chart.requiredText(['AWX', 'spec', 'hostname'], selfSigned);
  chart.report(
    'helm-self-signed-certificate',
    selfSigned,
    'The chart makes a new certificate each time it is rendered, so every upgrade or sync replaces it. ' +
      'Supply `key` and `certificate`, or let cert-manager issue the Secret.',
  );
  const generated = scalarNode(UNKNOWN, chart.origin(selfSigned));
  return { 'tls.key': generated, 'tls.crt': generated };
}

function pullCredentials(chart: Chart, entry: Path): Data {
  const verify = chart.node([...entry, 'sslVerify']);
  const verifies =
    verify && chart.isOn([...entry, 'sslVerify']) ? printed(verify.value) : (verify?.value ?? null) === null;
  return {
    url: quoted(chart, entry, 'url'),
    username: quoted(chart, entry, 'username'),
    password: quoted(chart, entry, 'password'),
    ssl_verify: scalarNode(String(verifies), verify?.origin ?? chart.origin(entry)),
  };
}

function dockerConfig(chart: Chart, entry: Path): Data {
  const path = [...entry, 'dockerconfig'];
  const config = chart.required(path, [...entry, 'enabled']);
  const logins = isList(config.value) ? config.value.map((_, index) => [...path, index]) : [path];
  if (config.value === UNKNOWN) return { '.dockerconfigjson': config };
  const auths = new Map<string, object>();
  for (const login of logins) {
    const registry = printed(chart.value([...login, 'registry'])) || DEFAULT_REGISTRY;
    if (auths.has(registry)) chart.fail(login, `${named(path)} lists one registry twice. Remove one of the entries.`);
    const [username, password] = ['username', 'password'].map((name) =>
      printed(chart.required([...login, name], login).value),
    );
    const auth = Buffer.from(`${username}:${password}`).toString('base64');
    auths.set(registry, { username, password, email: printed(chart.value([...login, 'email'])), auth });
  }
  return { '.dockerconfigjson': scalarNode(JSON.stringify({ auths: Object.fromEntries(auths) }), config.origin) };
}

/** The entries of `customSecrets`. */
export const CUSTOM_SECRETS: Readonly<Record<string, CustomSecret>> = {
  admin: single('admin_password_secret', 'admin-password', 'password', 'password'),
  secretKey: single('secret_key_secret', 'secret-key', 'secret_key', 'key', quoted),
  ldap: single('ldap_password_secret', 'ldap-password', 'ldap-password', 'password'),
  ldapCacert: single('ldap_cacert_secret', 'custom-certs', 'ldap-ca.crt', 'crt'),
  bundleCacert: single('bundle_cacert_secret', 'custom-certs', 'bundle-ca.crt', 'crt'),
  routeTls: {
    field: 'route_tls_secret',
    suffix: 'route-tls',
    type: 'kubernetes.io/tls',
    inputs: ['key', 'certificate'],
    data: keyPair,
  },
  ingressTls: {
    field: 'ingress_tls_secret',
    suffix: 'ingress-tls',
    type: 'kubernetes.io/tls',
    inputs: ['key', 'certificate', 'selfSignedCert', 'labels'],
    data: ingressKeyPair,
  },
  eePullCredentials: {
    field: 'ee_pull_credentials_secret',
    suffix: 'ee-pull-credentials',
    inputs: ['url', 'username', 'password', 'sslVerify'],
    data: pullCredentials,
  },
  cpPullCredentials: {
    field: 'image_pull_secrets',
    suffix: 'cp-pull-credentials',
    type: 'kubernetes.io/dockerconfigjson',
    inputs: ['dockerconfig'],
    data: dockerConfig,
  },
};

function secretName(chart: Chart, entry: Path, { field, suffix }: CustomSecret): Node {
  const path = chart.firstOf(['AWX', 'spec', field], [...entry, 'secretName']);
  if (!path) return chart.derivedName(suffix, [...entry, 'enabled']);
  if (!isList(chart.value(path))) return chart.pasted(path);
  chart.fail(
    path,
    `the chart takes ${named(path)} for the name of the Secret that ${named(entry)} creates, and it is a list. ` +
      'Remove the list, and give the name as `secretName`.',
  );
  return chart.node([...path, 0]) ?? chart.derivedName(suffix, entry);
}

/** The Secrets under `customSecrets`. They are created even without an AWX resource. */
export function secretsPart(chart: Chart): Part {
  if (!chart.has('customSecrets') || !chart.isOn(['customSecrets', 'enabled'])) return NO_PART;
  const spec: Record<string, Draft> = {};
  // The two certificate entries share a Secret when their names agree.
  const byName = new Map<unknown, { data: Data; manifest: Manifest }>();
  for (const [key, secret] of Object.entries(CUSTOM_SECRETS)) {
    const entry = ['customSecrets', key];
    const settings = chart.value(entry);
    const isRead = chart.isOn(['AWX', 'enabled']) && chart.value(['AWX', 'spec', secret.field]) === undefined;
    if (settings !== undefined && !isMap(settings) && (isRead || chart.isOn(entry))) {
      chart.fail(entry, `${named(entry)} must be a map. Give it \`enabled\` and its settings, or remove it.`);
    }
    if (!chart.isOn([...entry, 'enabled'])) continue;
    const name = secretName(chart, entry, secret);
    const identity = secret.suffix === 'custom-certs' ? name.value : entry;
    const data = { ...byName.get(identity)?.data, ...secret.data(chart, entry) };
    const labels =
      secret.inputs.includes('labels') && chart.isOn([...entry, 'labels'])
        ? chart.node([...entry, 'labels'])
        : undefined;
    const body = { metadata: { name, labels }, type: secret.type ?? 'Opaque', stringData: data };
    byName.set(identity, { data, manifest: coreObject('Secret', name, body, chart.origin([...entry, 'enabled'])) });
    spec[secret.field] = secret.field === 'image_pull_secrets' ? [name] : name;
  }
  return { manifests: Array.from(byName.values(), ({ manifest }) => manifest), spec };
}
