import type { Example } from '../../model/rule.ts';
import { indented } from '../../yaml/format.ts';
import { exampleFiles } from '../example.ts';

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
  const [text = ''] = Object.values(exampleFiles({ kind, spec })).slice(-1);
  return { [`${name}.yaml`]: text.replace(/name: .*/, `name: ${name}`) };
}

/** An AWX whose kustomization has this text after its resources. */
export function withKustomization(rest: string, spec = '', release = '2.19.1'): Example {
  const resources = `resources:\n  - github.com/ansible/awx-operator/config/default?ref=${release}\n  - awx.yaml`;
  return { release, spec, files: { 'kustomization.yaml': `namespace: awx\n${resources}\n${rest}\n` } };
}

export const PINNED_IMAGE = 'images:\n  - name: quay.io/ansible/awx-operator\n    newTag: 2.19.1';

/** A Flux release of the official chart, which creates an AWX. */
export function fluxRelease(version: string, more = ''): Record<string, string> {
  return {
    'release.yaml': `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: awx-operator, namespace: awx}
spec:
  chart:
    spec: {chart: awx-operator, version: ${version}, sourceRef: {kind: HelmRepository, name: awx}}
  values:
    AWX: {enabled: true}
${more}`,
  };
}
