import { isApplication } from '../../model/installation.ts';
import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { CONNECTION_KEYS } from '../../operators/common/postgres.ts';
import { EXTERNAL_DATABASE } from '../examples/parts.ts';
import { installationsBeside } from '../facts/estate.ts';
import { secretFor } from '../facts/secrets.ts';
import { metadataRef } from '../facts/spec.ts';

export const databaseSecretUnused: Rule = {
  id: 'database-secret-unused',
  severity: 'warning',
  summary: 'A database Secret is deployed beside the resource, but nothing names it.',
  explanation:
    'Unless the spec names the Secret, or it has the default name, the operator runs a database of its own and the external one stays empty.',
  bad: [{ ...EXTERNAL_DATABASE, spec: '' }],
  good: [EXTERNAL_DATABASE],
  check({ installation, estate }) {
    if (!isApplication(installation) || !installation.secrets.size) return [];
    const { generated, field } = secretFor(installation, 'database');
    if (!generated) return [];
    const isClaimed = (name: string): boolean =>
      /-postgres-configuration\b/.test(name) ||
      [installation, ...installationsBeside(estate, installation)].some(({ resource }) =>
        JSON.stringify(resource.node.value).includes(`"${name}"`),
      );
    const unused = [...installation.secrets.values()].find(
      ({ name, keys, manifest }) =>
        CONNECTION_KEYS.every((key) => keys.has(key)) &&
        installation.build.manifests.includes(manifest) &&
        !isClaimed(name),
    );
    if (!unused) return [];
    const message = `Secret ${code(unused.name)} describes a database, but the spec does not name it, so the operator runs an empty PostgreSQL of its own. If it is meant for this ${installation.resource.kind}, set ${code(field.path.slice(1).join('.'))}.`;
    return [{ at: metadataRef(installation, 'name'), message }];
  },
};
