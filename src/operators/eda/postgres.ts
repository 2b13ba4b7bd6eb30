import { fix, setTo } from '../../model/fix.ts';
import { LABEL } from '../common/labels.ts';
import { withOwnLines } from '../common/pod.ts';
import { dataMount } from '../common/postgres.ts';
import { bare, type Draft, type DraftMap, type Field, quoted, repr, withinLiteral } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import { placementOf, resourcesOf } from './components.ts';
import { type Eda, MANAGER } from './context.ts';
import { type Database, postgresName } from './databases.ts';
import { imageOf } from './images.ts';
import { settingsIn } from './name-value.ts';
import { checksum, pullSecretsOf } from './pods.ts';
import { variablesFrom } from './secrets.ts';

const DATA_PATH = '/var/lib/pgsql/data/userdata';
const OVERRIDES = '99-overrides.conf';

/** The text of the user's own postgresql.conf settings. */
function overridesIn(database: Field): string {
  const lines = settingsIn(database.get('postgres_extra_settings')).map(({ name, value }) => {
    const text = withinLiteral(value, 4) ?? '';
    return `${name.text} = ${typeof value.peek === 'string' ? `'${text}'` : text}\n`;
  });
  return lines.join('');
}

function argumentsOf({ run, has }: Eda, args: Field, image: Field): DraftMap {
  if (!args.truthy) return {};
  if (args.get(0).text.startsWith('-') && !image.written) {
    const command = ['run-postgresql', ...args.items().map((item) => item.text)];
    run.hits(BUGS.argumentsReplaceCommand, args, { fixes: () => [fix('Name the command', setTo(args.ref, command))] });
  }
  return { command: has.postgres15 ? ['run-postgresql'] : undefined, args: repr(args) };
}

function volumeInit({ run, has }: Eda, database: Field, shared: DraftMap): Draft {
  if (!has.postgres15 || run.cluster.platform === 'openshift') return undefined;
  const wanted = database.get('postgres_data_volume_init');
  if (!wanted.truthy) return undefined;
  const commands = database.get('postgres_init_container_commands');
  const script = commands.defined ? commands.linked(commands.text.replace(/\n*$/, '\n').trimStart()) : withOwnLines();
  return [
    wanted.causes({ name: 'init', ...shared, securityContext: { runAsUser: 0 }, command: ['/bin/sh', '-c', script] }),
  ];
}

function podSpec(eda: Eda, secret: Database, database: Field, hasOverrides: boolean): DraftMap {
  const { run, has } = eda;
  const name = postgresName(eda);
  const image = imageOf(run, 'postgres_image', `quay.io/sclorg/postgresql-${has.postgres15 ? 15 : 13}-c9s:latest`);
  const data = dataMount(
    name,
    has.postgres15 ? run.constant(DATA_PATH) : database.get('postgres_data_path').or(DATA_PATH),
  );
  const shared = {
    image: quoted(image),
    imagePullPolicy: quoted(run.field('image_pull_policy')),
    resources: resourcesOf(database, { cpu: '50m', memory: '100Mi' }),
    volumeMounts: [data],
  };
  const exec = { command: ['bash', '-c', `pg_isready -p ${secret.port.text.trim()} -d $POSTGRESQL_DATABASE`] };
  const container = {
    name: 'postgres',
    ...shared,
    ...argumentsOf(eda, database.get('postgres_extra_args'), image),
    readinessProbe: { exec, initialDelaySeconds: 15, timeoutSeconds: 2 },
    livenessProbe: { exec, initialDelaySeconds: 45, timeoutSeconds: 2 },
    env: variablesFrom(secret, {
      POSTGRESQL_DATABASE: 'database',
      POSTGRESQL_USER: 'username',
      POSTGRESQL_PASSWORD: 'password',
      ...(has.dockerPostgresVariables && {
        POSTGRES_DB: 'database',
        POSTGRES_USER: 'username',
        POSTGRES_PASSWORD: 'password',
      }),
    }),
    ports: [{ containerPort: bare(secret.port), name }],
    volumeMounts: [
      data,
      hasOverrides && { name: 'pg-overrides', mountPath: '/opt/app-root/src/postgresql-cfg', readOnly: true },
    ],
  };
  const overrides = { name: `${run.name}-postgres-extra-settings`, items: [{ key: OVERRIDES, path: OVERRIDES }] };
  return {
    imagePullSecrets: pullSecretsOf(eda),
    priorityClassName: quoted(database.get('priority_class').or('')),
    ...placementOf(eda, database, 'skipped'),
    // These belong to a container, so the API server drops them.
    securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
    initContainers: volumeInit(eda, database, shared),
    containers: [container],
    volumes: hasOverrides ? [{ name: 'pg-overrides', configMap: overrides }] : undefined,
  };
}

/** The PostgreSQL that the operator runs itself. */
export function renderPostgres(eda: Eda, secret: Database): void {
  const { run, has } = eda;
  const database = run.field('database');
  const name = postgresName(eda);
  const selector = {
    [LABEL.name]: name,
    [LABEL.instance]: eda.named('', `${name}-`),
    [LABEL.component]: 'database',
    [LABEL.managedBy]: MANAGER,
  };
  const labels = { ...selector, [LABEL.partOf]: run.name };
  const overrides = has.postgres15 ? overridesIn(database) : '';
  if (overrides) {
    const metadata = eda.metadata('-postgres-extra-settings', {
      ...labels,
      [LABEL.name]: 'postgres-extra-settings-15',
    });
    run.emit({ apiVersion: 'v1', kind: 'ConfigMap', metadata, data: { [OVERRIDES]: overrides } });
  }
  run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata: eda.metadata(`-${name}`, selector),
    spec: { ports: [{ name: '5432', port: 5432, targetPort: 5432 }], clusterIP: 'None', selector },
  });
  const storageClass = database.get('postgres_storage_class');
  const claim = {
    accessModes: ['ReadWriteOnce'],
    storageClassName: storageClass.defined ? quoted(storageClass) : undefined,
    resources: repr(database.get('storage_requirements').over({ requests: { storage: '8Gi' } })),
  };
  const annotations = overrides ? { 'checksum-configmap-postgres_extra_settings': checksum(overrides) } : undefined;
  run.emit({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata: eda.metadata(`-${name}`, labels),
    spec: {
      replicas: has.idling ? Number(!eda.isIdle) : undefined,
      selector: { matchLabels: selector },
      serviceName: run.name,
      updateStrategy: { type: 'RollingUpdate' },
      template: { metadata: { labels, annotations }, spec: podSpec(eda, secret, database, overrides !== '') },
      volumeClaimTemplates: [{ metadata: { name }, spec: claim }],
    },
  });
}
