import type { Example } from '../../model/rule.ts';

/** A resource whose `field` names a Secret with one key. */
export function withSecret(field: string, key: string): Example {
  const secret = `apiVersion: v1\nkind: Secret\nmetadata:\n  name: site\nstringData:\n  ${key}: made-up\n`;
  return { spec: `${field}: site\n`, files: { 'secret.yaml': secret } };
}
