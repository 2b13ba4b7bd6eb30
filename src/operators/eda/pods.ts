// What the Deployments that run EDA's own images have in common.

import { digestOf } from '../../model/digest.ts';
import { LABEL, versionLabel } from '../common/labels.ts';
import { pullSecrets, shellScript } from '../common/pod.ts';
import { bare, type Draft, type DraftMap, doubleQuoted, type Field, quoted, SecretReader } from '../toolkit/index.ts';
import { placementOf, replicasOf, type Sizing, strategyOf } from './components.ts';
import { type Eda, MANAGER } from './context.ts';
import type { Database } from './databases.ts';
import { imageOf } from './images.ts';
import { type Source, variablesFrom } from './secrets.ts';

const BUNDLE = 'bundle-ca.crt';

export const checksum = (text: string): string => digestOf('sha1', text);

export const shell = (script: Draft): Draft[] => ['/bin/bash', '-c', script];

export const pullSecretsOf = ({ run }: Eda): Draft => pullSecrets(run.field('image_pull_secrets').items());

/** One Deployment. `name` follows the resource's name, and `eda-`, in all that is named after it. */
export interface Workload {
  readonly name: string;
  readonly component: Field;
  readonly sizing: Sizing;
  readonly pod: DraftMap;
  /** Its pods are not restarted when the settings change. */
  readonly keepsOldSettings?: boolean;
}

export class Pods {
  readonly image: Field;
  private readonly uiImage: Field;
  readonly pullPolicy: Draft;
  readonly settings: DraftMap;
  /** What a container needs to trust `bundle_cacert_secret`. Both are empty without it. */
  readonly trustMounts: readonly Draft[] = [];
  readonly trustVolumes: readonly Draft[] = [];
  /** The main database and the encryption key. */
  readonly login: readonly Draft[];
  /** Those, and where rulebook activations find the database. */
  readonly fullLogin: readonly Draft[];

  constructor(
    readonly eda: Eda,
    database: Database,
    encryptionKey: Source,
    private readonly settingsChecksum: string,
  ) {
    const { run, has } = eda;
    // A release's image has its own default tags built in, and the source shows only this one.
    this.image = imageOf(run, 'image', 'quay.io/ansible/eda-server:main');
    this.uiImage = imageOf(run, 'image_web', 'quay.io/ansible/eda-ui:main');
    this.pullPolicy = quoted(run.field('image_pull_policy'));
    this.settings = { configMapRef: { name: `${run.name}-eda-env-properties` } };
    this.login = [
      ...variablesFrom(database, {
        EDA_DB_HOST: 'host',
        EDA_DB_NAME: 'database',
        EDA_DB_PORT: 'port',
        EDA_DB_USER: 'username',
        EDA_DB_PASSWORD: 'password',
      }),
      ...variablesFrom(encryptionKey, { EDA_SECRET_KEY: 'secret_key' }),
    ];
    this.fullLogin = [
      ...this.login,
      ...variablesFrom(database, has.richContainers ? { EDA_ACTIVATION_DB_HOST: 'host' } : {}),
    ];
    const bundle = run.field('bundle_cacert_secret');
    if (bundle.truthy && new SecretReader(bundle).expect(BUNDLE, 'and adds no certificates to the pods')) {
      const name = eda.named('-bundle-cacert');
      this.trustMounts = [
        { name: 'ca-trust-extracted', mountPath: '/etc/pki/ca-trust/extracted' },
        { name, mountPath: `/etc/pki/ca-trust/source/anchors/${BUNDLE}`, subPath: BUNDLE, readOnly: true },
      ];
      this.trustVolumes = [
        { name: 'ca-trust-extracted', emptyDir: {} },
        { name, secret: { secretName: doubleQuoted(bundle), items: [{ key: BUNDLE, path: BUNDLE }] } },
      ];
    }
  }

  // These are pasted on each use, so that a failure names the Deployment that is being drafted.
  get webImage(): Draft {
    return bare(this.uiImage);
  }

  private get server(): DraftMap {
    return { image: bare(this.image), imagePullPolicy: this.pullPolicy };
  }

  /** A container of the server's image, with the settings and the database. */
  container(name: string, resources: Draft, own: DraftMap): DraftMap {
    const { run, has } = this.eda;
    const proxy = has.richContainers && { configMapRef: { name: `${run.name}-proxy-env`, optional: true } };
    return { name, ...this.server, envFrom: [this.settings, proxy], env: this.fullLogin, ...own, resources };
  }

  trustInit(resources: Draft): Draft {
    const command = shellScript();
    const container = {
      name: 'configure-bundle-ca-cert',
      ...this.server,
      command,
      resources,
      volumeMounts: this.trustMounts,
    };
    return this.trustMounts.length > 0 && container;
  }

  migrationWait(resources: Draft, env = this.fullLogin): Draft {
    const command = shell('aap-eda-manage wait_for_migrations -t 60');
    return this.eda.has.richContainers && this.container('wait-for-migrations', resources, { command, env });
  }

  emit({ name, component, sizing, pod, keepsOldSettings }: Workload): void {
    const { eda, image } = this;
    const { run, has } = eda;
    const labels = { ...eda.labelsOf(name), ...versionLabel(image) };
    const annotations = {
      'kubectl.kubernetes.io/default-container':
        name === 'scheduler' && !has.settingsChecksum ? undefined : `eda-${name}`,
      'checksum-eda.configmap': has.settingsChecksum && !keepsOldSettings ? this.settingsChecksum : undefined,
    };
    const matchLabels = { [LABEL.name]: run.name, [LABEL.managedBy]: MANAGER, [LABEL.component]: `eda-${name}` };
    const spec = { imagePullSecrets: pullSecretsOf(eda), ...placementOf(eda, component, 'pasted'), ...pod };
    run.emit({
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata: eda.metadata(`-${name}`, labels),
      spec: {
        replicas: replicasOf(eda, component, sizing),
        strategy: strategyOf(component),
        selector: { matchLabels },
        template: { metadata: { labels, annotations }, spec },
      },
    });
  }

  /** The part of a pod's spec that every workload but the UI has. */
  backend(initContainers: readonly Draft[], containers: readonly Draft[], volumes: readonly Draft[]): DraftMap {
    const unlessEmpty = (list: readonly Draft[]): Draft => (list.some(Boolean) ? list : undefined);
    return {
      serviceAccountName: this.eda.run.name,
      initContainers: unlessEmpty(initContainers),
      containers,
      restartPolicy: 'Always',
      volumes: unlessEmpty(volumes),
    };
  }
}
