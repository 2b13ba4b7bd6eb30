import { UNKNOWN } from '../../model/placeholder.ts';
import { passesTlsThrough } from '../common/route.ts';
import { bare, type Draft, type DraftMap, doubleQuoted, type Field, member, quoted } from '../toolkit/index.ts';
import type { Awx } from './context.ts';
import type { Secrets } from './secrets.ts';

const TRUST_STORE = 'ca-trust-extracted';
const CREDENTIAL_FILES = ['credentials.py', 'ldap.py', 'execution_environments.py'] as const;

const file = (name: Draft, mountPath: Draft, subPath: Draft): DraftMap => ({
  name,
  mountPath,
  subPath,
  readOnly: true,
});
const sameName = (key: Draft): DraftMap => ({ key, path: key });

/** One ConfigMap or Secret key from `extra_settings_files`. */
interface SettingsFile {
  readonly volume: Draft;
  readonly source: DraftMap;
  readonly key: Field;
}

function settingsFiles(awx: Awx): SettingsFile[] {
  if (!awx.has.settingsFiles) return [];
  const listed = (list: string, suffix: string, source: (name: Draft, items: Draft) => DraftMap): SettingsFile[] =>
    awx
      .field('extra_settings_files')
      .get(list)
      .items()
      .map((item) => {
        const key = member(item, 'key');
        if (!key.unknown && !key.text.endsWith('.py')) {
          const message =
            'The operator mounts this file, but AWX loads only those whose names end in `.py`. Rename the key.';
          awx.run.report('ignored-field', key, message);
        }
        const slug = key.unknown ? key.text : key.lower.replace(/[_.]/g, '-');
        const volume = bare(key.derive(`${awx.name}-${slug}-${suffix}`));
        return { volume, key, source: source(bare(member(item, 'name')), [sameName(bare(key))]) };
      });
  return [
    ...listed('configmaps', 'configmap', (name, items) => ({ configMap: { name, items } })),
    ...listed('secrets', 'secret', (secretName, items) => ({ secret: { secretName, items } })),
  ];
}

/** The volumes and mounts that AWX's pods have in common. A list is empty where its feature is off. */
export class Storage {
  private readonly name: string;

  constructor(
    private readonly awx: Awx,
    readonly secrets: Secrets,
  ) {
    this.name = awx.name;
  }

  /** A mount of a volume whose name starts with the resource's. */
  mount(volume: string, mountPath: string): DraftMap {
    return { name: `${this.name}-${volume}`, mountPath };
  }

  fileMount(volume: string, mountPath: string, subPath: string): DraftMap {
    return file(`${this.name}-${volume}`, mountPath, subPath);
  }

  scratch(volume: string): DraftMap {
    return { name: `${this.name}-${volume}`, emptyDir: {} };
  }

  fromConfigMap(volume: string, key: string, path: string): DraftMap {
    return { name: `${this.name}-${volume}`, configMap: { name: this.awx.configMap, items: [{ key, path }] } };
  }

  /** What a process needs in order to load AWX's settings: only the database login, or all credential files. */
  settingsMounts(credentials: 'database' | 'all', withSecretKey = true): Draft[] {
    return [
      ...CREDENTIAL_FILES.slice(0, credentials === 'all' ? undefined : 1).map((name) =>
        this.fileMount('application-credentials', `/etc/tower/conf.d/${name}`, name),
      ),
      withSecretKey && file(this.secretKey, '/etc/tower/SECRET_KEY', 'SECRET_KEY'),
      this.fileMount('settings', '/etc/tower/settings.py', 'settings.py'),
      ...settingsFiles(this.awx).map(({ volume, key }) =>
        file(volume, doubleQuoted(key.derive(`/etc/tower/conf.d/${key.text}`)), bare(key)),
      ),
    ];
  }

  settingsVolumes(credentials: 'database' | 'all', withSecretKey = true): Draft[] {
    const items = CREDENTIAL_FILES.slice(0, credentials === 'all' ? undefined : 1).map(sameName);
    return [
      { name: `${this.name}-application-credentials`, secret: { secretName: `${this.name}-app-credentials`, items } },
      withSecretKey && {
        name: this.secretKey,
        secret: { secretName: this.secretKey, items: [{ key: 'secret_key', path: 'SECRET_KEY' }] },
      },
      this.fromConfigMap('settings', 'settings', 'settings.py'),
      ...settingsFiles(this.awx).map(({ volume, source }) => ({ name: volume, ...source })),
    ];
  }

  /** The trust store, and the bundle itself in a container that extracts it. Older releases mount both everywhere. */
  trustMounts(extracts = !this.awx.has.trustInitContainer): Draft[] {
    if (!this.secrets.caBundle) return [];
    const store = { name: TRUST_STORE, mountPath: '/etc/pki/ca-trust/extracted' };
    return extracts
      ? [store, this.fileMount('bundle-cacert', '/etc/pki/ca-trust/source/anchors/bundle-ca.crt', 'bundle-ca.crt')]
      : [store];
  }

  trustVolumes(): Draft[] {
    const { caBundle } = this.secrets;
    if (!caBundle) return [];
    return [
      { name: TRUST_STORE, emptyDir: {} },
      this.fromSecret('bundle-cacert', caBundle, [sameName('bundle-ca.crt')]),
    ];
  }

  /** The certificates that only the web container mounts, though every Deployment declares them. */
  webCertificateVolumes(): Draft[] {
    const { ldapCa } = this.secrets;
    const items = [
      { key: 'tls.key', path: 'web.key' },
      { key: 'tls.crt', path: 'web.crt' },
    ];
    return [
      passesTlsThrough(this.awx.run) && this.fromSecret('nginx-certs', this.passthroughSecret(), items),
      ldapCa && this.fromSecret('ldap-cacert', ldapCa, [sameName('ldap-ca.crt')]),
    ];
  }

  meshCaMount(extension: 'crt' | 'key'): DraftMap {
    const stem = this.awx.has.meshCertificateNames ? 'mesh-CA' : 'receptor-ca';
    return this.fileMount('receptor-ca', `/etc/receptor/tls/ca/${stem}.${extension}`, `tls.${extension}`);
  }

  signingKeyMount(half: 'private' | 'public'): DraftMap {
    const key = `work-${half}-key.pem`;
    const path = this.awx.has.meshCertificateNames ? `work_${half}_key.pem` : `signing/${key}`;
    return this.fileMount('receptor-work-signing', `/etc/receptor/${path}`, key);
  }

  projectsMount(): DraftMap {
    return this.mount('projects', '/var/lib/awx/projects');
  }

  projectsVolume(): DraftMap {
    if (!this.awx.field('projects_persistence').bool) return this.scratch('projects');
    const existing = this.awx.field('projects_existing_claim');
    const claimName = existing.truthy ? bare(existing) : `${this.name}-projects-claim`;
    return { name: `${this.name}-projects`, persistentVolumeClaim: { claimName } };
  }

  sourceMount(): Draft {
    return this.awx.field('development_mode').bool && { name: 'awx-devel', mountPath: '/awx_devel' };
  }

  sourceVolume(): Draft {
    return this.awx.field('development_mode').bool && { name: 'awx-devel', hostPath: { path: '/awx_devel' } };
  }

  private get secretKey(): Draft {
    return quoted(this.secrets.secretKey);
  }

  private fromSecret(volume: string, secret: Field, items: Draft): DraftMap {
    return { name: `${this.name}-${volume}`, secret: { secretName: doubleQuoted(secret), items } };
  }

  private passthroughSecret(): Field {
    const { run } = this.awx;
    const secret = run.field('route_tls_secret');
    if (secret.truthy) return secret;
    const message = `With passthrough, operator ${run.release} mounts the Secret that ${secret.label} names. It is not set, so the API server refuses the Deployment and the rollout stops. Set ${secret.label} as well.`;
    run.report('missing-companion', run.field('route_tls_termination_mechanism'), message, { restsOn: [secret] });
    return run.constant(UNKNOWN);
  }
}

export function renderClaim(awx: Awx, name: Draft, accessMode: Draft, size: Field, storageClass: Field): void {
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'PersistentVolumeClaim',
    metadata: awx.metadata(name),
    spec: {
      accessModes: [accessMode],
      resources: { requests: { storage: bare(size) } },
      storageClassName: storageClass.defined ? bare(storageClass) : undefined,
    },
  });
}

export function renderProjectsClaim(awx: Awx): void {
  if (!awx.field('projects_persistence').bool || awx.field('projects_existing_claim').truthy) return;
  const accessMode = bare(awx.field('projects_storage_access_mode'));
  renderClaim(
    awx,
    `${awx.name}-projects-claim`,
    accessMode,
    awx.field('projects_storage_size'),
    awx.field('projects_storage_class'),
  );
}
