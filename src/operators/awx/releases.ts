import { type Behaviours, behavioursBy } from '../toolkit/index.ts';

/** What differs between releases. Faults that users run into are in bugs.ts. */
const BEHAVIOURS = {
  // The operator's image moved from Ansible 2.9 to 2.15.
  laterAnsible: { since: '2.7.0' },

  // Workloads
  separateDeployments: { since: '2.0.0' },
  migrationJob: { since: '2.13.0' },
  metricsUtility: { since: '2.14.0' },

  // Labels and annotations
  additionalLabels: { since: '1.2.0' },
  labelledRoles: { since: '1.2.0' },
  checksumAnnotations: { since: '1.3.0' },
  annotationsPerDeployment: { since: '2.0.1' },
  defaultContainerAnnotation: { since: '2.5.0' },

  // Pods
  affinity: { since: '1.1.3' },
  gracefulTermination: { since: '1.3.0' },
  hostAliases: { since: '2.2.0' },
  serverTuning: { since: '2.5.0' },
  webSecurityContext: { since: '2.7.0' },
  probes: { since: '2.13.0' },
  unmanagedReplicas: { since: '2.18.0' },
  settingsFiles: { since: '2.18.0' },
  projectsInWebPod: [{ before: '2.0.0' }, { since: '2.0.1' }],
  meshCertificateNames: { since: '2.3.0' },
  supervisordFileNames: { since: '2.0.1' },
  instanceReadinessCheck: { since: '2.18.0' },

  // Init containers
  projectsInitContainer: { since: '1.1.0' },
  projectsInitImageField: { since: '1.3.0' },
  resourcesOnEveryInit: { since: '2.1.0' },
  initResourcesField: { since: '2.3.0' },
  initImageNeedsBothFields: { since: '2.13.0' },
  versionedExecutionImage: { since: '2.13.0' },
  trustInitContainer: { since: '2.19.0' },

  // The rsyslog container
  rsyslogTrustsBundle: { since: '2.0.1' },
  rsyslogResources: { since: '2.2.0' },
  rsyslogResourcesInTaskPod: { since: '2.3.0' },
  rsyslogTerminates: { since: '2.3.0' },
  rsyslogFields: { since: '2.4.0' },

  // Settings
  optionalIpv6: { since: '1.1.1' },
  trustBundleOnlyWhenVerifying: { since: '2.0.1' },
  keepalives: { since: '2.2.0' },
  receptorLogLevel: { since: '2.4.0' },
  apiPrefix: { since: '2.17.0' },
  sessionAttributes: { since: '2.17.0' },

  // Networking
  automaticNodePort: { since: '1.2.0' },
  contour: { since: '2.0.1' },
  contourTrimsPath: { since: '2.1.0' },
  ingressHosts: { since: '2.11.0' },
  loadBalancerClass: { since: '2.13.0' },

  // PostgreSQL
  oldPasswordVariable: { since: '2.5.2' },
  postgresSecurityContext: { since: '2.7.0' },
  postgresExtraVolumes: { since: '2.8.0' },
  postgresStorageOnly: { since: '2.8.0' },
  postgres15: { since: '2.13.0' },
  postgres15Layout: { since: '2.13.1' },
  postgresFixedDataPath: { since: '2.15.0' },
  postgresInitContainer: { since: '2.15.0' },

  // The migration Job
  migrationPullsWithSecrets: { since: '2.13.1' },
  migrationScheduling: { since: '2.17.0' },
  migrationPodLabels: { since: '2.19.0' },

  // metrics-utility
  metricsShipTarget: { since: '2.16.0' },
  metricsSecret: { since: '2.17.0' },
  metricsSecretKey: { since: '2.17.0' },
  metricsConsoleAlone: { since: '2.19.1' },
  metricsVolumeOnlyForDirectory: { since: '2.19.1' },
};

export type AwxBehaviours = Behaviours<typeof BEHAVIOURS>;
export const behavioursOf = behavioursBy(BEHAVIOURS);

/** The AWX version that each release's image is built to deploy. These are the releases that are rendered. */
export const AWX_VERSIONS: Readonly<Record<string, string>> = {
  '1.0.0': '21.8.0',
  '1.1.0': '21.9.0',
  '1.1.1': '21.10.0',
  '1.1.2': '21.10.1',
  '1.1.3': '21.10.2',
  '1.1.4': '21.11.0',
  '1.2.0': '21.12.0',
  '1.3.0': '21.13.0',
  '1.4.0': '21.14.0',
  '2.0.0': '22.0.0',
  '2.0.1': '22.1.0',
  '2.1.0': '22.2.0',
  '2.2.0': '22.3.0',
  '2.2.1': '22.3.0',
  '2.3.0': '22.4.0',
  '2.4.0': '22.5.0',
  '2.5.0': '22.6.0',
  '2.5.1': '22.7.0',
  '2.5.2': '23.0.0',
  '2.5.3': '23.1.0',
  '2.6.0': '23.2.0',
  '2.7.0': '23.3.0',
  '2.7.1': '23.3.1',
  '2.7.2': '23.4.0',
  '2.8.0': '23.5.0',
  '2.9.0': '23.5.1',
  '2.10.0': '23.6.0',
  '2.11.0': '23.7.0',
  '2.12.0': '23.8.0',
  '2.12.1': '23.8.1',
  '2.12.2': '23.9.0',
  '2.13.0': '24.0.0',
  '2.13.1': '24.0.0',
  '2.14.0': '24.1.0',
  '2.15.0': '24.2.0',
  '2.16.0': '24.3.0',
  '2.16.1': '24.3.1',
  '2.17.0': '24.4.0',
  '2.18.0': '24.5.0',
  '2.19.0': '24.6.0',
  '2.19.1': '24.6.1',
};
