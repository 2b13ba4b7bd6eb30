import type { Cluster } from '../../model/cluster.ts';
import type { Installation } from '../../model/installation.ts';
import type { Admission, Rendering } from '../../model/rendering.ts';
import { defaultExecutionImage } from '../awx/images.ts';
import { behavioursOf as awxBehavioursOf } from '../awx/releases.ts';
import { relatedImage } from '../common/images.ts';
import { LABEL } from '../common/labels.ts';
import { pullSecrets, scheduling, shellScript, withOwnLines } from '../common/pod.ts';
import {
  bare,
  type Disuse,
  type DraftMap,
  type Field,
  firstSet,
  joined,
  quoted,
  type Role,
  Run,
  reportUnusedFields,
} from '../toolkit/index.ts';
import { MESH_PORT, renderMeshEntrance } from './ingress.ts';
import { behavioursOf } from './releases.ts';

const ROLE: Role = {
  defaults: { deployment_type: 'awx', ingress_type: 'none', ingress_api_version: 'networking.k8s.io/v1' },
  variables: /^(?:awx|is|ingress|external)_/,
};

/** The spec of the AWX resource that the hop node joins, if the same build has it. */
function awxSpec(run: Run): Field {
  const owner = run.field('deployment_name').text;
  const manifest = run.installation.build.manifests.find(
    ({ kind, name, namespace }) => kind === 'AWX' && name === owner && namespace === run.namespace,
  );
  return manifest ? run.fieldsOf(manifest).get('spec') : run.constant(undefined);
}

function podSpec(run: Run): DraftMap {
  const { name, release } = run;
  const has = behavioursOf(release);
  const awx = awxSpec(run);
  const image = relatedImage(run, 'CONTROL_PLANE_EE', defaultExecutionImage(release, awxBehavioursOf(release)));
  const variables = ['external_hostname', 'external_ipaddress'].map((variable) => {
    const field = run.field(variable);
    return field.truthy && field.derive(`${variable}=${field.text}`);
  });
  const authority = (extension: string): DraftMap => ({
    name: `${name}-receptor-ca`,
    mountPath: `/etc/receptor/tls/ca/mesh-CA.${extension}`,
    subPath: `tls.${extension}`,
    readOnly: true,
  });
  const config = `${name}-receptor-config`;
  return {
    imagePullSecrets: has.pullSecrets ? pullSecrets(run.field('image_pull_secrets').items()) : undefined,
    containers: [
      {
        name: `${name}-mesh-ingress`,
        image: quoted(firstSet(awx.get('control_plane_ee_image')) ?? image),
        imagePullPolicy: quoted(awx.get('image_pull_policy').or('IfNotPresent')),
        args: shellScript(...variables),
        volumeMounts: [
          { name: config, mountPath: '/etc/receptor/receptor.conf', subPath: 'receptor.conf' },
          authority('crt'),
          authority('key'),
          { name: `${name}-receptor-tls`, mountPath: '/etc/receptor/tls/' },
        ],
      },
    ],
    restartPolicy: 'Always',
    schedulerName: 'default-scheduler',
    serviceAccount: name,
    ...(has.scheduling && scheduling(run, [''])),
    volumes: [
      { name: `${name}-receptor-tls` },
      {
        name: `${name}-receptor-ca`,
        secret: { defaultMode: 0o644, secretName: bare(joined`${run.field('deployment_name')}-receptor-ca`) },
      },
      {
        name: config,
        configMap: { name: config, defaultMode: 0o644, items: [{ key: 'receptor_conf', path: 'receptor.conf' }] },
      },
    ],
  };
}

function explainDisuse(run: Run, name: string): Disuse | undefined {
  const type = run.field('ingress_type');
  if (!name.startsWith('ingress_')) return undefined;
  return { because: `the operator does not read such fields for this ${type.label}.`, restsOn: [type] };
}

/** A hop node through which execution nodes outside the cluster reach AWX. */
export function renderMeshIngress(installation: Installation, admission: Admission, cluster: Cluster): Rendering {
  const run = new Run(installation, admission, cluster, ROLE);
  const { name, namespace } = run;
  const metadata = { name, namespace };
  const labels = { [LABEL.name]: name };
  renderMeshEntrance(run);
  run.emit({ apiVersion: 'v1', kind: 'ServiceAccount', metadata });
  run.emit({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `${name}-receptor-config`, namespace },
    data: { receptor_conf: withOwnLines() },
  });
  run.emit({
    apiVersion: 'v1',
    kind: 'Service',
    metadata,
    spec: { type: 'ClusterIP', ports: [{ name: 'ws', port: MESH_PORT, targetPort: MESH_PORT }], selector: labels },
  });
  run.emit({
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata,
    spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: podSpec(run) } },
  });
  reportUnusedFields(run, (field) => explainDisuse(run, field));
  return run.finish();
}
