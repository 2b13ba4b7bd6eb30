import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { renderRemoteChart } from '../../src/build/helm/remote.ts';
import { UNKNOWN } from '../../src/model/placeholder.ts';
import { parseYaml } from '../../src/yaml/parse.ts';

// Unpacked copies of the official chart, separated as in PATH. See docs/helm.md.
const charts = process.env.AWX_CHART_DIRS?.split(delimiter) ?? [];
const runs = Number(process.env.AWX_CHART_RUNS ?? 100);

const parse = (text) => parseYaml({ file: 'values.yaml', text }, 'kubectl').documents;
const weighted = (usual, ...odd) => fc.oneof({ weight: 24, arbitrary: usual }, fc.constantFrom(...odd));
const some = (fields, always = []) => fc.record(fields, { requiredKeys: always });
const section = (fields, always = []) => weighted(some(fields, always), null, {});
const word = fc.constantFrom('alpha', 'beta-1', 'c.example.com');
const text = weighted(word, '123', 48151623, 'yes', 'a #b', 'a: b', '*x', '"q"', "'1'", '', null, true, '{x}', '1e3');
const flag = weighted(fc.constantFrom(true, true, true, false), 'false', null, 0, '');
const secret = (fields) =>
  section({ enabled: flag, secretName: word, ...fields }, ['enabled', ...Object.keys(fields).slice(0, 3)]);
const login = some({ username: word, password: word, registry: word, email: word }, ['username', 'password']);
const volume = { enabled: flag, size: fc.constant('2Gi'), storageClassName: word, reclaimPolicy: word, hostPath: word };
const accessModes = weighted(fc.constant('ReadWriteMany'), ['ReadWriteOnce']);
const sparse = (fields) =>
  fc
    .tuple(fc.subarray(Object.keys(fields), { maxLength: 4 }), fc.record(fields))
    .map(([keys, all]) => Object.fromEntries(keys.map((key) => [key, all[key]])));

const spec = sparse({
  admin_user: weighted(word, null),
  hostname: word,
  admin_password_secret: word,
  ldap_cacert_secret: word,
  image_pull_secrets: fc.constant(['pull']),
  postgres_configuration_secret: fc.constantFrom('db', ''),
  postgres_storage_class: word,
  postgres_data_path: word,
  projects_existing_claim: fc.constantFrom('claim', ''),
  projects_storage_class: word,
  projects_storage_size: fc.constant('3Gi'),
  security_context_settings: fc.constantFrom({}, null, { runAsUser: 1000 }),
  extra_settings: fc.constant([{ setting: 'A', value: 'yes' }]),
  web_extra_env: fc.constant('- name: A\n  value: "{{ b }}"\n'),
});

const values = some(
  {
    AWX: section(
      {
        enabled: flag,
        name: word,
        labels: fc.constantFrom({}, { team: 'a' }),
        annotations: fc.constant({ note: '1' }),
        spec: weighted(
          fc.tuple(spec, some({ projects_persistence: flag })).map(([a, b]) => ({ ...a, ...b })),
          null,
        ),
        postgres: section({
          enabled: flag,
          secretName: word,
          host: text,
          port: fc.constantFrom(5432, '6432'),
          dbName: text,
          password: text,
          type: word,
          target_session_attrs: word,
        }),
      },
      ['enabled'],
    ),
    customSecrets: fc
      .tuple(
        flag,
        sparse({
          admin: secret({ password: text }),
          secretKey: secret({ key: text }),
          ldap: secret({ password: word }),
          ldapCacert: secret({ crt: word }),
          bundleCacert: secret({ crt: word }),
          routeTls: secret({ key: word, certificate: text }),
          ingressTls: secret({
            key: word,
            certificate: word,
            labels: fc.constantFrom({}, { a: 'b' }),
            selfSignedCert: fc.boolean(),
          }),
          eePullCredentials: secret({ url: word, username: word, password: text, sslVerify: flag }),
          cpPullCredentials: secret({ dockerconfig: fc.oneof(login, fc.array(login, { minLength: 1, maxLength: 2 })) }),
        }),
      )
      .map(([enabled, entries]) => ({ enabled, ...entries })),
    customVolumes: section({
      postgres: section({ ...volume, accessModes }, ['enabled']),
      projects: section({ ...volume, accessModes }, ['enabled', 'hostPath']),
    }),
    extraDeploy: fc.constant([
      {
        apiVersion: 'v1',
        kind: 'Secret',
        metadata: { name: '{{ .Release.Name }}-a' },
        stringData: { a: '{{ `{{ b }}` }}' },
      },
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ .Release.Name }}-b\n  namespace: {{ .Release.Namespace | quote }}\n',
    ]),
    'operator-controller': fc.constant({ spec: { replicas: 0, template: { spec: { nodeSelector: { a: 'b' } } } } }),
    'operator-controller-containers': fc.constant({
      'awx-manager': { image: 'mirror.example.com/awx-operator:2.18.0' },
    }),
  },
  ['AWX'],
);

/** The same form for both sides: no namespace, and Secret data decoded. */
function comparable({ data, stringData, ...object }) {
  const decoded = Object.entries(data ?? {}).map(([key, value]) => [
    key,
    Buffer.from(String(value), 'base64').toString(),
  ]);
  const entries = [...decoded, ...Object.entries(stringData ?? {}).map(([key, value]) => [key, value ?? ''])];
  const stable = entries.map(([key, value]) => [key, String(value).startsWith('-----BEGIN') ? UNKNOWN : value]);
  return { ...object, metadata: { ...object.metadata, namespace: undefined }, data: Object.fromEntries(stable) };
}

const identity = ({ kind, metadata, data }) => `${kind} ${metadata.name} ${Object.entries(data).sort()}`;
const inOrder = (objects) => objects.map(comparable).sort((a, b) => identity(a).localeCompare(identity(b)));
const pods = ({ spec }) => [
  spec.replicas,
  spec.template.spec.nodeSelector,
  spec.template.spec.containers.map(({ name, image }) => [name, image]),
];
const isRefused = ({ stringData, spec }) =>
  Object.values(stringData ?? {}).some((value) => value !== null && typeof value !== 'string') ||
  Array.isArray(spec?.accessModes?.[0]);

function compare(directory, version, given) {
  const input = JSON.stringify(given);
  const real = spawnSync('helm', ['template', 'r', directory, '--namespace=awx', '--values=-'], {
    input,
    encoding: 'utf8',
  });
  const [root] = parse(input);
  const at = { root, path: [] };
  const release = { at, name: 'r', namespace: parse('awx')[0], values: root, partial: false, upgradesCrds: false };
  const model = renderRemoteChart({ name: 'awx-operator', version: { text: version, at } }, release);
  const stops = model.problems.filter(({ rule, severity }) => /render-fails|unquoted/.test(rule) && !severity);
  const objects = parse(real.stdout).map(({ value }) => value);
  const fails = real.status !== 0 || objects.some(isRefused);
  expect(stops.length > 0, real.stderr + stops[0]?.message).toBe(fails);
  if (fails) return 'fails';
  const modelled = objects.filter(({ kind }) => /^(?:AWX|Secret|PersistentVolume(?:Claim)?)$/.test(kind));
  expect(inOrder(model.manifests.map(({ node }) => node.value))).toEqual(inOrder(modelled));
  const deployment = objects.find(({ kind }) => kind === 'Deployment');
  if (deployment) expect(pods(model.operators[0].deployment.node.value)).toEqual(pods(deployment));
  return 'renders';
}

describe.skipIf(!charts.length)('the model of the official chart', () => {
  it.each(charts)('agrees with helm on %s', { timeout: 60_000 + runs * 1000 }, async (directory) => {
    const { version } = parse(readFileSync(join(directory, 'Chart.yaml'), 'utf8'))[0].value;
    const outcomes = { renders: 0, fails: 0 };
    const property = fc.property(values, (given) => {
      outcomes[compare(directory, version, given)] += 1;
    });
    await fc.assert(property, {
      numRuns: runs,
      seed: Number(process.env.AWX_CHART_SEED ?? 1),
      endOnFailure: true,
      includeErrorInReport: true,
    });
    console.info(version, outcomes);
    expect(outcomes.renders).toBeGreaterThan(0);
  });
});
