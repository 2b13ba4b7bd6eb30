import type { KnownSecret } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Rule, Subject } from '../../model/rule.ts';
import { stringAt } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { secretFile } from '../examples/parts.ts';
import { namedInSpec } from '../facts/references.ts';
import { writtenWord } from '../facts/spec.ts';

function flawOf(field: string, { keys, manifest }: KnownSecret, { installation }: Subject): string | undefined {
  const type = stringAt(manifest.node.value, ['type']) ?? 'Opaque';
  if (field.startsWith('image_pull_secret')) {
    return type.startsWith('kubernetes.io/docker')
      ? undefined
      : 'is not of type `kubernetes.io/dockerconfigjson`, so the nodes ignore it and pull with no credentials';
  }
  const isServed =
    (field === 'ingress_tls_secret' || field === 'ingress_hosts') &&
    writtenWord(installation, 'ingress_type') === 'ingress';
  // The API server itself refuses a TLS Secret without these keys.
  return isServed && type !== 'kubernetes.io/tls' && !(keys.has('tls.crt') && keys.has('tls.key'))
    ? 'lacks `tls.crt` or `tls.key`, so the ingress controller serves its default certificate'
    : undefined;
}

function check(subject: Subject): Problem[] {
  const { installation } = subject;
  if (!installation.secrets.size) return [];
  return namedInSpec(installation).flatMap(({ kind, name, at }) => {
    const secret = kind === 'Secret' ? installation.secrets.get(name) : undefined;
    const flaw = secret?.complete && secret.manifest.kind === 'Secret' && flawOf(String(at.path[1]), secret, subject);
    return flaw
      ? [{ at, message: `Secret ${code(name)} ${flaw}. Create it again with \`kubectl create secret\`.` }]
      : [];
  });
}

const TLS = 'ingress_type: ingress\nhostname: awx.example.com\ningress_tls_secret: certificate';

export const wrongSecretType: Rule = {
  id: 'wrong-secret-type',
  severity: 'warning',
  summary: 'A pull Secret or a TLS Secret is not in the form that Kubernetes reads.',
  explanation:
    'The operator only passes these names on. A pull Secret must be a `docker-registry` one, unlike `ee_pull_credentials_secret`, and an Ingress needs the keys `tls.crt` and `tls.key`.',
  bad: [
    { spec: 'image_pull_secrets: [registry]', files: secretFile('registry', 'username: awx\npassword: made-up') },
    { spec: TLS, files: secretFile('certificate', 'cert: made-up\nkey: made-up') },
  ],
  good: [{ spec: TLS, files: secretFile('certificate', 'tls.crt: made-up\ntls.key: made-up') }],
  check,
};
