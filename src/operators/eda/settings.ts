// The ConfigMap from which every container takes its environment.

import { DATA_KEY } from '../../kubernetes/names.ts';
import { fix, setTo } from '../../model/fix.ts';
import { isList, isMap } from '../../model/value.ts';
import { code } from '../../model/wording.ts';
import { withOwnLines } from '../common/pod.ts';
import { type Draft, type DraftMap, doubleQuoted, type Field, joined, Linked } from '../toolkit/index.ts';
import type { Eda } from './context.ts';
import { settingsIn } from './name-value.ts';
import { checksum } from './pods.ts';
import { reportRewritten, rewrittenEntries } from './rewritten-keys.ts';
import { API_PORT, WEBSOCKET_PORT } from './servers.ts';
import { UI_CONFIGURATION } from './ui.ts';

/** The containers set these themselves, from a Secret, and that wins over a ConfigMap. */
const FROM_SECRETS = /^EDA_(?:DB_(?:HOST|NAME|PORT|USER|PASSWORD)|SECRET_KEY)$/;

function eventStreamUrls({ run }: Eda): DraftMap {
  const url = run.field('public_base_url');
  if (!url.truthy) return {};
  const streams = run.field('event_stream');
  const prefix = streams.get('prefix').or('/eda-event-streams');
  const base = url.derive(url.text.replace(/(?<!\/)\/+$/, ''));
  const path = prefix.derive(prefix.text.replace(/^\/+|(?<!\/)\/+$/g, ''));
  const mutual = streams.get('mtls').or(true).bool;
  return {
    EDA_EVENT_STREAM_BASE_URL: doubleQuoted(joined`${base}/${path}`),
    EDA_EVENT_STREAM_MTLS_BASE_URL: mutual ? doubleQuoted(joined`${base}/mtls/${path}`) : '@none None',
  };
}

function ownSettings(eda: Eda): DraftMap {
  const { run, has } = eda;
  const api = `${run.name}-api:${API_PORT}`;
  return {
    EDA_DEPLOYMENT_TYPE: 'k8s',
    ...(has.eventStreams && eventStreamUrls(eda)),
    EDA_CONTROLLER_URL: doubleQuoted(run.field('automation_server_url')),
    EDA_CONTROLLER_SSL_VERIFY: doubleQuoted(run.field('automation_server_ssl_verify').or('yes')),
    EDA_ALLOWED_HOSTS: "['*']",
    EDA_CSRF_TRUSTED_ORIGINS: `http://${api}`,
    EDA_WEBSOCKET_BASE_URL: `ws://${run.name}-daphne:${WEBSOCKET_PORT}`,
    EDA_WEBSOCKET_SSL_VERIFY: doubleQuoted(run.field('websocket_ssl_verify')),
    ...(has.redisQueue && { EDA_MQ_HOST: `${run.name}-redis-svc`, EDA_PROTOCOL: 'http', EDA_HOST: api }),
    ...(has.activationLimit && { EDA_MAX_RUNNING_ACTIVATIONS: '12' }),
    ...(has.nginxSidecars && { EDA_WEBSOCKET_TOKEN_BASE_URL: `http://${api}`, EDA_STATIC_URL: '/api/eda/static/' }),
  };
}

function reportRewrittenWithin(value: Field): void {
  for (const [, entry] of rewrittenEntries(value)) {
    reportRewritten(entry, 'EDA gets the changed key. Write the whole value as one string, with single quotes inside.');
  }
  const parts = isList(value.peek) ? value.items() : isMap(value.peek) ? value.entries().map(([, entry]) => entry) : [];
  parts.forEach(reportRewrittenWithin);
}

function extraSettings({ run }: Eda): DraftMap {
  const data = new Map<string, Draft>();
  const names = new Map<string, Field>();
  for (const { name, value } of settingsIn(run.field('extra_settings'))) {
    const key = name.text.trim().toUpperCase();
    const earlier = names.get(key);
    if (earlier) {
      const message = `${code(key)} is set again further down, and the operator keeps only the last value. Remove one.`;
      run.report('shadowed-field', earlier, message);
    }
    if (FROM_SECRETS.test(key)) {
      const message = `The operator sets ${code(key)} on each container from a Secret, which wins over this setting. Put the value in that Secret.`;
      run.report('shadowed-field', name, message);
    }
    reportRewrittenWithin(value);
    names.set(key, name);
    const pasted = doubleQuoted(value);
    const flaw = name.unknown ? undefined : DATA_KEY.flaw(key);
    if (!flaw) data.set(key, pasted);
    else {
      const meant = key.replace(/\s+/g, '_').replace(/[:=]+$/, '');
      const message = `Operator ${run.release} makes this name a key of a ConfigMap, where it must ${flaw}. The rollout stops. Write only the name of the variable.`;
      run.report('pasted-yaml', name, message, { fixes: () => [fix('Correct the name', setTo(name.ref, meant))] });
    }
  }
  return Object.fromEntries(data);
}

/** Returns a checksum of the settings. */
export function renderSettings(eda: Eda): string {
  const { run } = eda;
  const data = { ...ownSettings(eda), ...extraSettings(eda) };
  run.emit({ apiVersion: 'v1', kind: 'ConfigMap', metadata: eda.metadata('-eda-env-properties', eda.labels), data });
  const ipv4Only = run.field('ipv6_disabled');
  const nginx = withOwnLines(!ipv4Only.truthy && ipv4Only.derive('listen [::]:8080;'));
  const { suffix, key } = UI_CONFIGURATION;
  run.emit({ apiVersion: 'v1', kind: 'ConfigMap', metadata: eda.metadata(suffix, eda.labels), data: { [key]: nginx } });
  return checksum(JSON.stringify([data, nginx], (_, part) => (part instanceof Linked ? part.content : part)));
}
