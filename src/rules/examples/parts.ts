import { CONFIGURATION_FILE } from '../../model/policy.ts';
import type { Example } from '../../model/rule.ts';
import { indented } from '../../yaml/format.ts';
import { resourceText } from './repository.ts';

// Parts of the rules' examples.

export const EDA_URL = 'automation_server_url: https://awx.example.com';

export function secretFile(name: string, entries: string): Record<string, string> {
  return {
    'secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata:\n  name: ${name}\nstringData:\n${indented(entries, 2)}\n`,
  };
}

/** An AWX whose database Secret is in the repository. */
export function withDatabase(host: string, type: string, release?: string): Example {
  const entries = `host: ${host}\nport: "5432"\ndatabase: awx\nusername: awx\npassword: made-up\ntype: ${type}`;
  return { release, spec: 'postgres_configuration_secret: database', files: secretFile('database', entries) };
}

export function resourceFile(kind: string, name: string, spec: string): Record<string, string> {
  return { [`${name}.yaml`]: resourceText(kind, name, spec) };
}

/** An AWX whose kustomization has this text after its resources. */
export function withKustomization(rest: string, spec = '', release = '2.19.1'): Example {
  const resources = `resources:\n  - github.com/ansible/awx-operator/config/default?ref=${release}\n  - awx.yaml`;
  return { release, spec, files: { 'kustomization.yaml': `namespace: awx\n${resources}\n${rest}\n` } };
}

export const PINNED_IMAGE = 'images:\n  - name: quay.io/ansible/awx-operator\n    newTag: 2.19.1';

/** The files of an example that needs a configuration. */
export function configured(text: string): Record<string, string> {
  return { [CONFIGURATION_FILE]: `${text}\n` };
}

/** An AWX whose `field` names a Secret with one key. */
export function withSecret(field: string, key: string): Example {
  return { spec: `${field}: site\n`, files: secretFile('site', `${key}: made-up`) };
}

/** An AWX whose admin password is in the repository. */
export function withAdminPassword(password: string, files: Example['files'] = {}): Example {
  return { spec: 'admin_password_secret: login', files: { ...secretFile('login', `password: ${password}`), ...files } };
}

export const EXTERNAL_DATABASE = withDatabase('db.example.com', 'unmanaged');
export const NIGHTLY_BACKUP = resourceFile('AWXBackup', 'nightly', 'deployment_name: awx');

export const awxNamed = (name: string, spec = ''): Example => ({
  files: { 'awx.yaml': resourceText('AWX', name, spec) },
});
