import type { Type } from '../../../src/kubernetes/types.ts';
import type { Value } from '../../../src/model/value.ts';
import type { Random } from '../../support/random.ts';

const words = (text: string): string[] => text.split(' ');

const TEXTS = [
  ...['', ' ', 'a b', 'é', 'a\n', ...[15, 16, 52, 53, 63, 64, 253, 254].map((length) => 'a'.repeat(length))],
  ...words(
    'a b c A a_b a.b a-b -a a- 1a 1 0 007 -1 a/b a/b/c A.com/b example.com/a a=b a:b . .. ..a ../a a/../b /a /a/.. //a /a%2Fb',
  ),
  ...words(
    '* *.a.com a.*.com a.com. https://a.com 192.0.2.1 192.0.2.256 010.0.0.1 ::1 192.0.2.0/24 50% 101% 0% true {} [] null',
  ),
];
const NUMBERS = [-1, 0, 1, 2, 100, 101, 255, 256, 511, 512, 599, 600, 8080, 29999, 30000, 32767, 32768, 65535, 65536];
const LARGE_NUMBERS = [2 ** 31 - 1, 2 ** 31, 2 ** 32, 2 ** 32 + 1, -(2 ** 31) - 1, 1.5, 1e19];
const QUANTITIES = [
  ...words(
    '0 1 -1 1m 1000m 1001m 0.5 .5 5. 1.0001 100u 1n 1k 1K 1Ki 1ki 1024 1Mi 3Mi 1024Ki 1000k 1G 3Gi 2GB 1gi 1e3 1E3 1e-3 1e 1Ei Gi Ei m +1 1,5 1.2.3',
  ),
  ...['', ' 1Gi', '1 Gi', '1Gi\n', 0, 2, 0.25, -2],
];

/** Words that mean something under a key, right or wrong for the structure at hand. */
const WORDS: Readonly<Record<string, string>> = {
  accessModes: 'ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod RWX',
  add: 'CAP_SYS_ADMIN SYS_ADMIN',
  apiGroup: 'rbac.authorization.k8s.io snapshot.storage.k8s.io',
  effect: 'NoSchedule PreferNoSchedule NoExecute',
  fieldPath:
    "metadata.name metadata.uid metadata.labels metadata.annotations spec.nodeName spec.host spec.restartPolicy status.phase status.hostIPs metadata.labels['A.com/b'] metadata.annotations['A.com/b'] metadata.name['a'] metadata.labels[a]",
  imagePullPolicy: 'Always Never IfNotPresent',
  kind: 'Role ClusterRole User Group ServiceAccount PersistentVolumeClaim Managed Dedicated',
  mountPropagation: 'None HostToContainer Bidirectional',
  operator: 'In NotIn Exists DoesNotExist Gt Lt Equal',
  pathType: 'Prefix Exact ImplementationSpecific',
  procMount: 'Default Unmasked',
  protocol: 'TCP UDP SCTP',
  recursiveReadOnly: 'Disabled IfPossible Enabled',
  resource: 'limits.cpu requests.memory requests.ephemeral-storage limits.hugepages-2Mi limits.storage',
  restartPolicy: 'Always Never OnFailure',
  seLinuxChangePolicy: 'Recursive MountOption',
  type: 'ClusterIP NodePort LoadBalancer ExternalName Recreate RollingUpdate OnDelete Localhost Unconfined RuntimeDefault File Opaque kubernetes.io/tls kubernetes.io/service-account-token',
  volumeMode: 'Block Filesystem',
  whenUnsatisfiable: 'DoNotSchedule ScheduleAnyway',
};
const RESOURCE_NAMES = words(
  'cpu memory storage ephemeral-storage pods hugepages-1Gi hugepages-x example.com/a kubernetes.io/a requests.a.com/b',
);

/** A slip of the hand. */
export function mistyped(text: string, random: Random): string {
  const at = random.below(text.length + 1);
  return random.pick([
    () => text.toUpperCase(),
    () => text.toLowerCase(),
    () => text.slice(0, at) + text.slice(at + 1),
    () => text.slice(0, at) + random.pick([...'-_./ ,*:079aZ']) + text.slice(at),
  ])();
}

export function anyKey(type: Type, random: Random): string {
  if (type.kind === 'struct') return random.pick([...type.fields().keys()]);
  return random.pick(type.kind === 'map' && type.of.kind === 'quantity' ? RESOURCE_NAMES : TEXTS);
}

export function anyValue(random: Random): Value {
  return random.pick([null, true, false, 0, 1, 1.5, '', 'a', '1', [], ['a'], [null], [{}], {}, { a: 'b' }]);
}

/** A value that decodes as `type` more often than not, and is valid less often. */
export function plausibleValue(type: Type, key: string, random: Random): Value {
  const number = (): number => random.pick(random.chance(0.85) ? NUMBERS : LARGE_NUMBERS);
  const meaningful = WORDS[key];
  switch (type.kind) {
    case 'boolean':
      return random.chance(0.5);
    case 'int32':
    case 'int64':
      return number();
    case 'intOrString':
      return random.chance(0.5) ? number() : random.pick(TEXTS);
    case 'quantity':
      return random.pick(QUANTITIES);
    case 'byte':
      return random.pick([
        '',
        'YQ==',
        'YQ=',
        'YQ',
        'YR==',
        'YW\nJj',
        'YW Jj',
        'YQ==YQ==',
        '-_-_',
        'e30=',
        'W10=',
        '====',
      ]);
    case 'list':
      return Array.from({ length: random.below(3) }, () => plausibleValue(type.of, key, random));
    case 'map':
    case 'struct': {
      const keys = Array.from({ length: random.below(3) }, () => anyKey(type, random));
      const typeOf = (each: string): Type => (type.kind === 'struct' ? type.fields().get(each) : type.of) ?? type;
      return Object.fromEntries(keys.map((each) => [each, plausibleValue(typeOf(each), each, random)]));
    }
    default:
      return random.pick(meaningful && random.chance(0.8) ? words(meaningful) : TEXTS);
  }
}
