// Which databases EDA uses, as its Secrets describe them.

import { UNKNOWN } from '../../model/placeholder.ts';
import { LABEL } from '../common/labels.ts';
import { CONNECTION_KEYS } from '../common/postgres.ts';
import type { Draft, Field } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import { type Eda, MANAGER } from './context.ts';
import { type Source, secretFor, variablesFrom } from './secrets.ts';

export interface Database extends Source {
  /** The operator runs PostgreSQL itself. A Secret that the repository does not show is taken to be external. */
  readonly isManaged: boolean;
  /** Whether the repository shows that. */
  readonly isCertain: boolean;
  readonly host: string;
  readonly port: Field;
}

/** The variables that lead to the databases of event streams and of event persistence. */
export interface EventVariables {
  readonly streams: readonly Draft[];
  readonly persistence: readonly Draft[];
}

export const postgresName = ({ has }: Eda): string => (has.postgres15 ? 'postgres-15' : 'postgres-13');

export function mainDatabase(eda: Eda): Database {
  const { run } = eda;
  const ownHost = `${run.name}-${postgresName(eda)}`;
  const source = secretFor(eda, run.field('database').get('database_secret'), '-postgres-configuration', () => ({
    password: UNKNOWN,
    username: run.field('database_username').text,
    database: run.field('database_name').text,
    port: '5432',
    host: ownHost,
    type: 'managed',
  }));
  const { reader } = source;
  if (!reader) return { ...source, isManaged: true, isCertain: true, host: ownHost, port: run.constant('5432') };
  const isManaged = reader.isManaged();
  reader.optional('sslmode');
  const { host, port } = reader.require(...CONNECTION_KEYS);
  reader.reportMisspeltKeys();
  return {
    ...source,
    isManaged: isManaged ?? host.text === ownHost,
    isCertain: isManaged !== undefined,
    host: host.text,
    port,
  };
}

function eventDatabase(eda: Eda, main: Database, purpose: 'stream' | 'persistence'): Source & { sslmode: Draft } {
  const { run } = eda;
  const named = run.field(`event_${purpose}`).get('database_secret');
  const source = secretFor(eda, named, `-event-${purpose}-postgres-configuration`, () => ({
    labels: { [LABEL.name]: run.name, [LABEL.managedBy]: MANAGER, [LABEL.component]: `event-${purpose}-database` },
    username: `eda_event_${purpose}`,
    password: UNKNOWN,
    database: purpose === 'stream' ? run.field('database_name').text : 'eda_event_persistence',
    port: main.port.text,
    host: main.host,
    sslmode: 'prefer',
    type: main.isManaged ? 'managed' : 'unmanaged',
  }));
  const sslmode = source.reader?.optional('sslmode').or('prefer').text ?? 'prefer';
  source.reader?.require('username', 'password', ...(purpose === 'stream' ? [] : ['host', 'port', 'database']));
  source.reader?.reportMisspeltKeys();
  return { ...source, sslmode };
}

function streamVariables(eda: Eda, main: Database): Draft[] {
  const { run } = eda;
  const streams = run.field('event_stream');
  const secret = streams.get('database_secret');
  if (main.isManaged || secret.truthy) {
    const source = eventDatabase(eda, main, 'stream');
    const login = { EDA_EVENT_STREAM_DB_USER: 'username', EDA_EVENT_STREAM_DB_PASSWORD: 'password' };
    return [...variablesFrom(source, login), { name: 'EDA_EVENT_STREAM_DB_SSLMODE', value: source.sslmode }];
  }
  if (streams.peek !== undefined) {
    const message = `With an external database, operator ${run.release} refuses any \`event_stream\` section that lacks \`database_secret\`, and the rollout stops. Create a database user for event streams, and name its Secret in ${secret.label}.`;
    const severity = main.isCertain ? undefined : 'warning';
    run.report('missing-companion', streams.key, message, { severity, restsOn: [main.name, secret] });
  }
  return [];
}

function persistenceVariables(eda: Eda, main: Database): Draft[] {
  const persistence = eda.run.field('event_persistence');
  const [deploy, secret] = [persistence.get('deploy_db'), persistence.get('database_secret')];
  if (!deploy.bool && !secret.truthy) return [];
  if (!secret.truthy && !main.isManaged && main.isCertain) {
    const message = `The operator creates this database only in a PostgreSQL that it runs itself. Here it generates a login that the external server does not know. Create the database there, and name its Secret in ${secret.label}.`;
    eda.run.report('missing-companion', deploy, message, { severity: 'warning', restsOn: [main.name, secret] });
  }
  const source = eventDatabase(eda, main, 'persistence');
  return [
    ...variablesFrom(source, {
      EDA_EVENT_PERSISTENCE_DB_HOST: 'host',
      EDA_EVENT_PERSISTENCE_DB_PORT: 'port',
      EDA_EVENT_PERSISTENCE_DB_NAME: 'database',
      EDA_EVENT_PERSISTENCE_DB_USER: 'username',
      EDA_EVENT_PERSISTENCE_DB_PASSWORD: 'password',
    }),
    { name: 'EDA_EVENT_PERSISTENCE_PGSSLMODE', value: source.sslmode },
  ];
}

export function eventDatabases(eda: Eda, main: Database): EventVariables {
  if (!eda.has.eventStreams) return { streams: [], persistence: [] };
  const old = eda.run.field('old_postgres_configuration_secret');
  if (old.truthy) eda.run.hits(BUGS.migrationEndsEarly, old.key);
  return { streams: streamVariables(eda, main), persistence: persistenceVariables(eda, main) };
}
