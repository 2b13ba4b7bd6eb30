import type { Installation } from '../../model/installation.ts';
import type { Node } from '../../model/node.ts';
import { partsOf } from '../../model/node.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import type { Ref } from '../../model/ref.ts';
import type { Example, Rule } from '../../model/rule.ts';
import type { Path } from '../../model/value.ts';
import { credentialsIn } from '../../redact/credentials.ts';
import { configured, withAdminPassword } from '../examples/parts.ts';
import { secretsInUse } from '../facts/secrets.ts';

/** Certificates, addresses and user names give no access. */
const GIVES_ACCESS = /passw|secret|token|key$|dockerconfig/i;

function inSecrets(installation: Installation): Ref[] {
  const spec = JSON.stringify(installation.resource.node.value.spec ?? {});
  const byRole = secretsInUse(installation).map(({ name }) => name);
  return [...installation.secrets.values()]
    .filter(({ name }) => byRole.includes(name) || spec.includes(name))
    .flatMap(({ keys }) =>
      [...keys].filter(([name, { value }]) => value && GIVES_ACCESS.test(name)).map(([, { at }]) => at),
    );
}

/** Text that reads a credential from somewhere else, or turns a setting off. */
const IS_INDIRECT = /\b(?:environ|getenv|open|lookup)\b|^["' ]*(?:None|True|False|\d{0,4})["' ]*$/;

function inSpec({ resource }: Installation): Ref[] {
  const { whole, partial } = credentialsIn(resource.node);
  const isLiteral = (text: string): boolean => !isPlaceholder(text) && !IS_INDIRECT.test(text);
  const search = (node: Node, path: Path): Ref[] => {
    if (node.type !== 'scalar') return partsOf(node).flatMap(([step, part]) => search(part, [...path, step]));
    const text = node.value;
    if (typeof text !== 'string') return [];
    if (whole.has(node)) return isLiteral(text) ? [{ root: resource.node, path }] : [];
    const span = partial.get(node)?.find(({ start, end }) => isLiteral(text.slice(start, end)));
    return span ? [{ root: resource.node, path, offset: span.start }] : [];
  };
  return whole.size || partial.size ? search(resource.node, []) : [];
}

const PRODUCTION = configured('extends: production');
const login = (password: string): Example => withAdminPassword(password, PRODUCTION);

export const noLiteralSecrets: Rule = {
  id: 'no-literal-secrets',
  severity: 'error',
  summary: 'A password, key or token is readable in Git.',
  explanation:
    'This covers the Secrets that the resource uses, and settings and variables in its spec. Base64 is not encryption. Use SOPS, a SealedSecret or an ExternalSecret, and change any credential that has been committed.',
  bad: [login('made-up'), { spec: 'web_extra_env: |\n  - name: API_TOKEN\n    value: made-up', files: PRODUCTION }],
  good: [
    login('${ADMIN_PASSWORD}'),
    { spec: `extra_settings:\n  - setting: EMAIL_HOST_PASSWORD\n    value: os.environ["MAIL"]`, files: PRODUCTION },
  ],
  check: ({ installation }) =>
    [...inSecrets(installation), ...inSpec(installation)].map((at) => ({
      at,
      message:
        'Anyone who can read this repository can read this credential. Encrypt it or fetch it from a secret store, and change it.',
    })),
};
