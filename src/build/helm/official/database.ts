import { type Node, scalarNode } from '../../../model/node.ts';
import { isPlaceholder, UNKNOWN } from '../../../model/placeholder.ts';
import { code, listed } from '../../../model/wording.ts';
import { type Chart, named } from './chart.ts';
import { coreObject, NO_PART, type Part } from './part.ts';

const POSTGRES = ['AWX', 'postgres'];
const ENABLED = [...POSTGRES, 'enabled'];
const SPEC_FIELD = ['AWX', 'spec', 'postgres_configuration_secret'];
/** Their defaults are no use to anyone. */
const NEEDED = ['host', 'port', 'dbName', 'password'];

function secretData(chart: Chart): Record<string, Node | string | undefined> {
  const field = (name: string): Node => {
    const path = [...POSTGRES, name];
    if (chart.release.partial && chart.given(path) === undefined) return scalarNode(UNKNOWN, chart.origin(ENABLED));
    const port = name === 'port' && chart.has('quotedPort') ? chart.node(path) : undefined;
    return port ? chart.quoted(port) : chart.pasted(path);
  };
  const attributes = chart.isOn([...POSTGRES, 'target_session_attrs']) ? field('target_session_attrs') : 'any';
  return {
    host: field('host'),
    port: field('port'),
    database: field('dbName'),
    username: field('username'),
    password: field('password'),
    sslmode: field('sslmode'),
    target_session_attrs: chart.has('sessionAttributes') ? attributes : undefined,
    type: chart.given([...POSTGRES, 'type']) === undefined ? 'unmanaged' : field('type'),
  };
}

/** The Secret that `AWX.postgres` describes. */
export function databasePart(chart: Chart): Part {
  if (!chart.isOn(['AWX', 'enabled']) || !chart.isOn(ENABLED)) return NO_PART;
  const namePath = chart.firstOf([...POSTGRES, 'secretName']);
  const name = namePath ? chart.pasted(namePath) : chart.derivedName('postgres-configuration', ENABLED);
  const inSpec = chart.value(SPEC_FIELD);
  const unset = NEEDED.filter((each) => chart.given([...POSTGRES, each]) === undefined);
  if (inSpec && inSpec !== name.value && !isPlaceholder(inSpec)) {
    chart.report(
      'helm-conflicting-values',
      ENABLED,
      `The chart creates the database Secret ${code(name.value)} from ${named(POSTGRES)}, but ${named(SPEC_FIELD)} ` +
        `names ${code(inSpec)}, and the operator reads that one. Remove one of the two.`,
    );
  } else if (unset.length && !chart.release.partial) {
    chart.report(
      'helm-conflicting-values',
      ENABLED,
      `${named(POSTGRES)} is enabled without ${listed(unset.map((each) => code(each)))}. The chart fills in the word ` +
        '`Unset`, or port 5678, so AWX is unlikely to reach its database. Set what is missing.',
    );
  }
  const secret = coreObject('Secret', name, { type: 'Opaque', stringData: secretData(chart) }, chart.origin(ENABLED));
  return { manifests: [secret], spec: { postgres_configuration_secret: name } };
}
