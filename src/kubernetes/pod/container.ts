import { DNS_LABEL, oneOf, PORT_NAME, PROTOCOL, patterned } from '../names.ts';
import { requireUnique, type Section } from '../section.ts';
import { checkEnvironment } from './env.ts';
import { checkResources } from './resources.ts';
import { checkContainerSecurity } from './security.ts';

const PULL_POLICY = oneOf('Always', 'IfNotPresent', 'Never');
const MESSAGE_POLICY = oneOf('File', 'FallbackToLogsOnError');
const SCHEME = oneOf('HTTP', 'HTTPS');
const HEADER = patterned(/^[A-Za-z\d-]+$/, Infinity, 'consist of letters, digits and `-`');
const PROBES = ['livenessProbe', 'readinessProbe', 'startupProbe'];
const PROBE_COUNTS = ['initialDelaySeconds', 'timeoutSeconds', 'periodSeconds', 'successThreshold', 'failureThreshold'];
const PROBE_ACTIONS = ['exec', 'httpGet', 'tcpSocket', 'grpc'];
const HOOK_ACTIONS = ['exec', 'httpGet', 'tcpSocket', 'sleep'];

export function checkPortOrName(owner: Section, key: string): void {
  if (typeof owner.raw(key) === 'string') owner.match(key, PORT_NAME);
  else owner.requireWithin(key, 1, 65535);
}

function checkAction(handler: Section, actions: readonly string[]): void {
  handler.exactlyOne(actions);
  handler.ifSet('exec', (exec) => exec.require('command'));
  handler.ifSet('tcpSocket', (socket) => checkPortOrName(socket, 'port'));
  handler.ifSet('httpGet', (get) => {
    checkPortOrName(get, 'port');
    get.matchUnlessEmpty('scheme', SCHEME);
    get.each('httpHeaders', (header) => header.match('name', HEADER));
  });
}

function checkProbe(probe: Section, kind: string): void {
  checkAction(probe, PROBE_ACTIONS);
  probe.ifSet('grpc', (grpc) => grpc.requireWithin('port', 1, 65535));
  for (const key of PROBE_COUNTS) probe.within(key, 0);
  probe.within('terminationGracePeriodSeconds', 1);
  if (kind !== 'readinessProbe') {
    if (probe.number('successThreshold') > 1) probe.refuse('successThreshold', 'be 1');
  } else if (probe.has('terminationGracePeriodSeconds')) probe.refuse('terminationGracePeriodSeconds', 'be absent');
}

function checkHooks(lifecycle: Section, pod: Section): void {
  for (const kind of ['postStart', 'preStop']) {
    lifecycle.ifSet(kind, (hook) => {
      checkAction(hook, HOOK_ACTIONS);
      hook.at('sleep').within('seconds', 0, pod.number('terminationGracePeriodSeconds', 30));
    });
  }
}

function checkPorts(container: Section): void {
  const ports = container.items('ports');
  for (const port of ports) {
    port.matchUnlessEmpty('name', PORT_NAME);
    port.requireWithin('containerPort', 1, 65535);
    port.within('hostPort', 0, 65535);
    port.matchUnlessEmpty('protocol', PROTOCOL);
  }
  requireUnique(ports, 'name', 'port');
}

/** Everything about a container but its mounts. */
export function checkContainer(container: Section, pod: Section): void {
  container.match('name', DNS_LABEL);
  container.require('image');
  container.matchUnlessEmpty('imagePullPolicy', PULL_POLICY);
  container.matchUnlessEmpty('terminationMessagePolicy', MESSAGE_POLICY);
  checkPorts(container);
  checkEnvironment(container);
  container.ifSet('resources', checkResources);
  container.ifSet('securityContext', checkContainerSecurity);
  if (container.has('lifecycle')) checkHooks(container.at('lifecycle'), pod);
  for (const kind of PROBES) if (container.has(kind)) checkProbe(container.at(kind), kind);
}

/** An init container that is not a sidecar runs once, so nothing may watch it. */
export function checkRunsOnce(container: Section): void {
  if (container.text('restartPolicy') === 'Always') return;
  for (const key of ['lifecycle', ...PROBES]) {
    if (container.has(key)) container.refuse(key, 'be absent from an init container');
  }
}
