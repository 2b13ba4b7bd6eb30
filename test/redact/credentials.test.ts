import { expect, test } from 'vitest';
import { code } from '../../src/model/wording.ts';
import { credentialSpans } from '../../src/redact/credentials.ts';
import { masked } from '../../src/redact/mask.ts';
import { redactedValue } from '../../src/redact/values.ts';
import { parseYaml } from '../../src/yaml/parse.ts';
import { fileSource } from '../../src/yaml/source.ts';

const maskedFile = (text) => masked(text, credentialSpans(fileSource('a.yaml', text)));
const maskedValue = (text) =>
  JSON.stringify(parseYaml(fileSource('a.yaml', text), 'kubectl').documents.map(redactedValue));

test.each([
  ['Secret data', 'kind: Secret\nstringData:\n  host: shown\n  username: hunter2\n'],
  ['a block in a Secret', 'kind: Secret\nmetadata: {name: shown}\ndata:\n  tls.key: |\n    hunter2\n    hunter2\n'],
  ['generator literals', 'secretGenerator:\n  - literals:\n      - host=shown\n      - username=hunter2\n'],
  [
    'an inline patch',
    'patches:\n  - patch: |\n      kind: Secret\n      metadata: {name: shown}\n      stringData: {a: hunter2}\n',
  ],
  ['a literal, but not its key', 'secretGenerator:\n  - literals: [shown=hunter2, hunter2, hunter2==]\n'],
  ['a JSON patch', '- {op: shown, path: /stringData/a, value: hunter2}\n'],
  ["the chart's password", 'AWX:\n  postgres: {host: shown, password: hunter2}\n'],
  ["the chart's keys", 'customSecrets:\n  secretKey: {secretName: shown, key: hunter2}\n'],
  ['a Helm parameter', 'parameters:\n  - {name: AWX.postgres.password, value: hunter2}\n  - {name: a, value: shown}\n'],
  ['a setting', 'extra_settings:\n  - {setting: SOCIAL_AUTH_KEY, value: hunter2}\n  - {setting: A, value: shown}\n'],
  [
    'a variable in a block',
    'web_extra_env: |\n  - name: API_TOKEN\n    value: hunter2\n  - name: A\n    value: shown\n',
  ],
  ['a variable in a block that does not parse', 'a: shown\nweb_extra_env: |\n  - name: API_TOKEN\n   value: hunter2\n'],
  ['a variable in a ConfigMap', 'data: {EDA_DB_PASSWORD: hunter2, EDA_HOST: shown}\n'],
  ['a variable written as name=value', 'a: shown\nweb_extra_env: |\n  - API_TOKEN=hunter2\n'],
  ['Python', 'settings: |\n  LDAP_PASSWORD = (\n  "hunter2")\n  OTHER = "shown"\n'],
  ['a dictionary in a setting', `value: '{"user": "shown", "password": "hunter2"}'\n`],
  ['a password that reads as a map', 'a: shown\npassword: {hunter2: 1}\n'],
  ['a password that reads as a tag', 'a: shown\nweb_extra_env: |\n  - name: A_TOKEN\n    value: !hunter2\n'],
  ['a misspelt value', '- {name: A_TOKEN, vaule: hunter2}\n- shown\n'],
  ['a value after a stray dash', '- name: A_TOKEN\n- value: hunter2\n- {name: B, value: shown}\n'],
  [
    'a setting in lower case, or without its name',
    'settings: |\n  a_password = hunter2\n  B = shown\n  <unknown> = hunter2\n',
  ],
  ['a URL', 'url: https://bob:hunter2@shown.example.com/\n'],
  ['an anchor', 'x: &a hunter2\nname: shown\npassword: *a\n'],
])('%s', (_, text) => {
  for (const output of [maskedFile(text), maskedValue(text)]) {
    expect(output).not.toContain('hunter2');
    expect(output).toContain('shown');
  }
});

test.each([
  ['a file that does not parse', 'kind: Secret\nstringData:\n  a: hunter2: [\n  hunter2\n'],
  ['the first of two duplicate keys', 'kind: Secret\nstringData:\n  a: hunter2\n  a: other\n'],
  ['a comment', 'a: 1 # old password: hunter2\n'],
])('%s is masked line for line', (_, text) => {
  expect(maskedFile(text)).not.toContain('hunter2');
  expect(maskedFile(text).split('\n')).toHaveLength(text.split('\n').length);
});

test('strings within strings are followed only so far, and then masked', () => {
  const nested = Array.from({ length: 300 }, (_, depth) => `${' '.repeat(depth)}a: |\n`).join('');
  expect(maskedFile(`${nested}${' '.repeat(300)}password: hunter2\n`)).not.toContain('hunter2');
});

test('names of Secrets and keys of labels are no credentials', () => {
  const text = `admin_password_secret: a\nsecret_key_secret: b\ntolerations: |\n  - key: c\nweb_extra_env: |
  - name: DB_PASSWORD\n    valueFrom:\n      secretKeyRef: {name: d, key: password}\n`;
  expect(maskedFile(text)).toBe(text);
});

test('a URL keeps no user information when it is shortened', () => {
  expect(code(`https://bob:${'hunter2'.repeat(30)}@example.com`)).toBe('`https://<redacted>@example.com`');
});
