import { fix, setTo } from '../../model/fix.ts';
import { pairedImage, relatedImage } from '../common/images.ts';
import { LABEL } from '../common/labels.ts';
import { shellScript, unreadVolume } from '../common/pod.ts';
import { dataMount } from '../common/postgres.ts';
import type { SharedParts } from '../toolkit/index.ts';
import {
  appendedItems,
  bare,
  block,
  type Draft,
  type DraftMap,
  type Field,
  quoted,
  repr,
  structure,
} from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';

import { type Database, postgresName } from './secrets.ts';

function dataPath(awx: Awx): Field {
  const { has } = awx;
  if (has.postgresFixedDataPath) return awx.run.constant('/var/lib/pgsql/data/userdata');
  return awx.field('postgres_data_path').or(`/var/lib/${has.postgres15Layout ? 'pgsql' : 'postgresql'}/data/pgdata`);
}

function extraMounts(awx: Awx): Draft[] {
  const mounts = awx.field('postgres_extra_volume_mounts');
  if (!awx.has.postgresExtraVolumes || !mounts.truthy) return [];
  if (!/^ *(?:[#\n]|$)/.test(mounts.text)) {
    const commented = `# The operator misplaces the first line of this text.\n${mounts.node?.value}`;
    const fixes = [fix('Start with a comment line', setTo(mounts.ref, commented))];
    awx.run.hits(BUGS.postgresMountsIndent, mounts, { fixes: () => fixes });
  }
  return appendedItems(mounts);
}

function extraVolumes(awx: Awx): Draft {
  const field = awx.field('postgres_extra_volumes');
  const standIn = unreadVolume(field);
  return block(field, 'list') ?? (standIn ? [standIn] : undefined);
}

function volumeMounts(awx: Awx): Draft {
  return [dataMount(postgresName(awx), dataPath(awx)), ...extraMounts(awx)];
}

function environment(awx: Awx, database: Database): Draft {
  const fromSecret = (name: string, key: string, secret = database.secret): Draft => ({
    name,
    valueFrom: { secretKeyRef: { name: quoted(secret), key } },
  });
  return [
    fromSecret('POSTGRESQL_DATABASE', 'database'),
    fromSecret('POSTGRESQL_USER', 'username'),
    fromSecret('POSTGRESQL_PASSWORD', 'password'),
    fromSecret('POSTGRES_DB', 'database'),
    fromSecret('POSTGRES_USER', 'username'),
    fromSecret('POSTGRES_PASSWORD', 'password'),
    { name: 'PGDATA', value: quoted(dataPath(awx)) },
    { name: 'POSTGRES_INITDB_ARGS', value: '--auth-host=scram-sha-256' },
    { name: 'POSTGRES_HOST_AUTH_METHOD', value: 'scram-sha-256' },
    awx.has.oldPasswordVariable && database.oldSecret && fromSecret('PGPASSWORD_OLD', 'password', database.oldSecret),
  ];
}

function initContainers(awx: Awx, image: Draft): Draft {
  if (!awx.has.postgresInitContainer || awx.onOpenShift || !awx.field('postgres_data_volume_init').truthy)
    return undefined;
  const resources = awx.field('postgres_init_container_resource_requirements');
  return [
    {
      name: 'init',
      image,
      imagePullPolicy: awx.pullPolicy,
      securityContext: { runAsUser: 0 },
      command: shellScript(awx.field('postgres_init_container_commands')),
      resources: repr(resources.defined ? resources : awx.field('postgres_resource_requirements')),
      volumeMounts: volumeMounts(awx),
    },
  ];
}

function podSpec(awx: Awx, database: Database): DraftMap {
  const { has, run } = awx;
  const fallback = relatedImage(
    run,
    'AWX_POSTGRES',
    has.postgres15 ? 'quay.io/sclorg/postgresql-15-c9s:latest' : 'postgres:13',
  );
  const image = pairedImage(run, 'postgres_image', fallback, 'ignored');
  const args = awx.field('postgres_extra_args');
  const security = awx.field('postgres_security_context_settings');
  if (image === fallback && args.get(0).text.startsWith('-')) run.hits(BUGS.postgresArguments, args);
  return {
    imagePullSecrets: awx.pullSecrets,
    priorityClassName: quoted(awx.field('postgres_priority_class')),
    initContainers: initContainers(awx, quoted(image)),
    containers: [
      {
        name: 'postgres',
        image: quoted(image),
        imagePullPolicy: awx.pullPolicy,
        securityContext: has.postgresSecurityContext && security.truthy ? structure(security) : undefined,
        command: args.truthy && has.postgres15Layout ? ['run-postgresql'] : undefined,
        args: args.truthy ? repr(args) : undefined,
        env: environment(awx, database),
        ports: [{ containerPort: bare(database.port), name: postgresName(awx) }],
        volumeMounts: volumeMounts(awx),
        resources: repr(awx.field('postgres_resource_requirements')),
      },
    ],
    nodeSelector: block(awx.field('postgres_selector'), 'map'),
    tolerations: block(awx.field('postgres_tolerations'), 'list'),
    volumes: has.postgresExtraVolumes ? extraVolumes(awx) : undefined,
  };
}

function claim(awx: Awx): DraftMap {
  const storageClass = awx.field('postgres_storage_class');
  const wanted = awx.field('postgres_storage_requirements');
  const storage = (side: string): Draft => {
    const size = wanted.get(side).get('storage');
    return size.truthy ? { storage: bare(size) } : undefined;
  };
  return {
    metadata: { name: postgresName(awx) },
    spec: {
      accessModes: ['ReadWriteOnce'],
      storageClassName: storageClass.defined ? quoted(storageClass) : undefined,
      resources: awx.has.postgresStorageOnly
        ? wanted.causes({ limits: storage('limits'), requests: storage('requests') }, true)
        : repr(wanted),
    },
  };
}

export function renderPostgres(awx: Awx, database: Database, shared: SharedParts): void {
  const postgres = postgresName(awx);
  const selector = {
    [LABEL.name]: postgres,
    [LABEL.instance]: `${postgres}-${awx.name}`,
    [LABEL.component]: 'database',
    [LABEL.managedBy]: awx.managedBy,
  };
  const identity = { ...selector, [LABEL.partOf]: awx.name };
  const labels = { ...awx.additionalLabels, ...identity };
  const metadata = awx.metadata(`${awx.name}-${postgres}`, {
    ...labels,
    [LABEL.operatorVersion]: awx.run.release,
  });
  awx.run.emit({
    apiVersion: 'apps/v1',
    kind: 'StatefulSet',
    metadata,
    spec: {
      selector: { matchLabels: selector },
      serviceName: awx.name,
      replicas: 1,
      updateStrategy: { type: 'RollingUpdate' },
      template: { metadata: { labels }, spec: shared.part('postgres pod', () => podSpec(awx, database)) },
      volumeClaimTemplates: [claim(awx)],
    },
  });
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { ports: [{ port: 5432 }], clusterIP: 'None', selector: identity },
  });
}
