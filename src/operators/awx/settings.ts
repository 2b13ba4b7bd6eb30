import { fix, setTo } from '../../model/fix.ts';
import { isPlaceholder } from '../../model/placeholder.ts';
import { code } from '../../model/wording.ts';
import { withOwnLines } from '../common/pod.ts';
import { type Draft, type Field, joined, member, withinLiteral } from '../toolkit/index.ts';
import { BUGS } from './bugs.ts';
import type { Awx } from './context.ts';
import type { Database, Secrets } from './secrets.ts';

/** How far the files in the ConfigMap are indented. */
const MARGIN = 4;
/** nginx gets these fields only when they are above its own values. */
export const NGINX_FLOORS = { nginx_worker_connections: 1024, nginx_listen_queue_size: 511 } as const;

type Line = Field | false | undefined;

/** The lines that the user's values add to one Python file, each also recorded as a statement to be checked. */
class PythonFile {
  private readonly lines: Field[] = [];

  constructor(
    private readonly awx: Awx,
    private readonly file: string,
  ) {}

  /** `name = value`, with the value pasted between `quote`s and nothing escaped. */
  assign(name: string, quote: string, value: Field | undefined): void {
    const pasted = value?.text;
    if (!value?.written || pasted === undefined) return;
    const before = `${name} = ${quote}`;
    this.lines.push(value.derive(before + pasted + quote));
    if (!value.unknown && !isPlaceholder(name))
      this.awx.run.python.push({ file: this.file, before, pasted, after: quote, from: value.ref });
  }

  get body(): Draft {
    return withOwnLines(...this.lines);
  }
}

/** A value as it stands in one of the ConfigMap's files. */
function inConfigMap(value: Field, endsFile = false): Field | undefined {
  const text = withinLiteral(value, MARGIN, endsFile);
  return text === undefined ? undefined : value.derive(text);
}

/** The closing quote follows the value, so it may not even end in a newline. */
const inQuotes = (value: Field): Field | undefined => inConfigMap(joined`${value}'`) && value;

function asPythonBool(field: Field): Field {
  if (field.unknown) return field;
  if (!field.bool && !/^(?:false|no|off|0|)$/.test(field.lower)) {
    const message = `The operator takes any text but \`true\`, \`yes\`, \`on\` and \`1\` for false here, so the cookie is not secured. Write \`"True"\` or \`"False"\`.`;
    field.run.report('altered-value', field, message);
  }
  return field.derive(field.bool);
}

function checkTaskCpu(awx: Awx, cpu: Field): void {
  // Text that is no quantity at all is left to the check of the Deployment.
  const decimal = /^(\d*\.\d*)(m?)$/.exec(cpu.text);
  if (!decimal && !/^\d+(?:\.\d*)?(?:[unk]|[eE][-+]?\d+)$/.test(cpu.text)) return;
  const millicores = decimal && `${Math.round(Number(decimal[1]) * (decimal[2] ? 1 : 1000))}m`;
  const fixes = millicores ? [fix('Write it in millicores', setTo(cpu.ref, millicores))] : [];
  awx.run.hits(BUGS.decimalTaskCpu, cpu, { fixes: () => fixes });
}

function extraSettings(awx: Awx, file: PythonFile): void {
  const items = awx.field('extra_settings').items();
  const earlier = new Map<string, Field>();
  for (const item of items) {
    const setting = member(item, 'setting');
    const given = member(item, 'value');
    // A list or map whose lines fall out of the file is still checked, so that one review shows all its faults.
    const value = inConfigMap(given, item === items.at(-1)) ?? (/^[[{(]/.test(given.text) ? given : undefined);
    const name = setting.text.trim();
    file.assign(name, '', value);
    // A value in between may have read the earlier one.
    for (const word of value?.text.match(/\w+/g) ?? []) earlier.delete(word);
    const replaced = earlier.get(name);
    if (replaced) {
      const message = `${item.label} sets ${code(name)} again, so this earlier value has no effect. Keep one of them.`;
      awx.run.report('shadowed-field', replaced, message);
    }
    if (/^\w+$/.test(name)) earlier.set(name, setting);
  }
}

function settings(awx: Awx): Draft {
  const { has } = awx;
  const file = new PythonFile(awx, 'settings.py');
  const path = awx.field('ingress_path');
  const limits = awx.field('task_resource_requirements').get('limits');
  const prefix = awx.field('api_urlpattern_prefix');
  checkTaskCpu(awx, limits.get('cpu'));
  file.assign('STATIC_URL', "'", inConfigMap(path.derive(`${path.text}/static/`.replaceAll('//', '/'))));
  file.assign('SYSTEM_TASK_ABS_MEM', "'", limits.get('memory'));
  file.assign('SYSTEM_TASK_ABS_CPU', "'", limits.get('cpu'));
  if (has.apiPrefix && prefix.truthy) file.assign('OPTIONAL_API_URLPATTERN_PREFIX', "'", inQuotes(prefix));
  file.assign('CSRF_COOKIE_SECURE', '', asPythonBool(awx.field('csrf_cookie_secure')));
  file.assign('SESSION_COOKIE_SECURE', '', asPythonBool(awx.field('session_cookie_secure')));
  if (has.receptorLogLevel) file.assign('RECEPTOR_LOG_LEVEL', "'", inQuotes(awx.field('receptor_log_level')));
  extraSettings(awx, file);
  return file.body;
}

function nginxLines(awx: Awx): Line[] {
  const written = (name: string): Field | false => awx.field(name).written && awx.field(name);
  const raised = (name: keyof typeof NGINX_FLOORS): Field | false => {
    const own = awx.field(name);
    const size = own.peek === undefined ? awx.field('uwsgi_listen_queue_size') : own;
    return Number(size.peek) > NGINX_FLOORS[name] && size;
  };
  const path = written('ingress_path');
  const ipv6 = awx.field('ipv6_disabled');
  const lines = [path && joined`location ${path}`, awx.has.optionalIpv6 && ipv6.truthy && ipv6.derive('# IPv4 only')];
  if (!awx.has.serverTuning) return lines;
  const processes = written('nginx_worker_processes');
  const affinity = written('nginx_worker_cpu_affinity');
  const connections = raised('nginx_worker_connections');
  const backlog = raised('nginx_listen_queue_size');
  return [
    processes && joined`worker_processes ${processes};`,
    affinity && inConfigMap(joined`worker_cpu_affinity ${affinity};`),
    connections && joined`worker_connections ${connections};`,
    backlog && joined`listen 8052 backlog=${backlog};`,
    ...lines,
  ];
}

export function renderConfigMap(awx: Awx): void {
  const { has } = awx;
  const option = (label: string, name: string): Line => {
    const field = awx.field(name);
    return field.written && field.derive(label + field.text);
  };
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: awx.metadata(awx.configMap),
    data: {
      environment: withOwnLines(),
      settings: settings(awx),
      nginx_conf: withOwnLines(...nginxLines(awx)),
      redis_conf: withOwnLines(),
      receptor_conf: withOwnLines(has.receptorLogLevel && option('- log-level: ', 'receptor_log_level')),
      uwsgi_conf: has.serverTuning
        ? withOwnLines(option('processes = ', 'uwsgi_processes'), option('listen = ', 'uwsgi_listen_queue_size'))
        : undefined,
    },
  });
}

export function verifiesDatabase({ sslmode }: Database): boolean {
  return sslmode.text === 'verify-ca' || sslmode.text === 'verify-full';
}

function credentials(awx: Awx, { database, broadcastSecret }: Secrets): Draft {
  const file = new PythonFile(awx, 'credentials.py');
  file.assign('NAME', '"', database.database);
  file.assign('USER', '"', database.username);
  file.assign('PASSWORD', '"', database.password);
  file.assign('HOST', "'", database.host);
  file.assign('PORT', '"', database.port);
  file.assign('sslmode', "'", database.sslmode);
  if (!awx.has.trustBundleOnlyWhenVerifying || verifiesDatabase(database) || database.sslmode.unknown) {
    file.assign('sslrootcert', "'", awx.field('ca_trust_bundle'));
  }
  file.assign('target_session_attrs', "'", database.sessionAttributes);
  const keepalives = awx.field('postgres_keepalives');
  if (awx.has.keepalives && keepalives.truthy) {
    for (const option of ['idle', 'interval', 'count']) {
      file.assign(`keepalives_${option}`, '', awx.field(`postgres_keepalives_${option}`));
    }
  } else if (awx.has.keepalives) file.assign('keepalives', '', keepalives.derive(0));
  file.assign('BROADCAST_WEBSOCKET_SECRET', '"', broadcastSecret);
  return file.body;
}

/** The Secret whose files hold the database login, the LDAP password and the execution environments. */
export function renderCredentials(awx: Awx, secrets: Secrets): void {
  const ldap = new PythonFile(awx, 'ldap.py');
  ldap.assign('AUTH_LDAP_BIND_PASSWORD', '"', secrets.ldapPassword);
  const environments = new PythonFile(awx, 'execution_environments.py');
  for (const item of awx.field('ee_images').items()) {
    for (const key of ['name', 'image']) environments.assign(key, "'", member(item, key));
  }
  environments.assign('CONTROL_PLANE_EXECUTION_ENVIRONMENT', '"', awx.images.controlPlane);
  awx.run.emit({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: awx.metadata(`${awx.name}-app-credentials`),
    stringData: {
      'credentials.py': credentials(awx, secrets),
      'ldap.py': ldap.body,
      'execution_environments.py': environments.body,
    },
  });
}
