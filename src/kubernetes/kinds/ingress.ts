import { code } from '../../model/wording.ts';
import { DNS_SUBDOMAIN, type Format, HOST_NAME, isIpAddress, oneOf, PORT_NAME } from '../names.ts';
import { ABSOLUTE_PATH } from '../paths.ts';
import type { Section } from '../section.ts';
import { checkServiceName } from './service.ts';

const CLASS_ANNOTATION = 'kubernetes.io/ingress.class';
const PATH_TYPE = oneOf('Prefix', 'Exact', 'ImplementationSpecific');

const TLS_HOST: Format = {
  flaw: (text) => HOST_NAME.flaw(text.replace(/^\*(?=\.)/, 'x')),
  repair: HOST_NAME.repair,
};
const RULE_HOST: Format = {
  flaw: (text) => (isIpAddress(text) ? 'be a DNS name, not an IP address' : TLS_HOST.flaw(text)),
  repair: HOST_NAME.repair,
};
const LITERAL_PATH: Format = {
  flaw: (text) =>
    ABSOLUTE_PATH.flaw(text) ??
    (/\/\/|\/\.\.?(?:\/|$)|%2f/i.test(text) ? 'not hold `//`, `/.`, `/..` or `%2f`' : undefined),
  repair: (text) => [...(ABSOLUTE_PATH.repair?.(text) ?? []), text.replace(/\/{2,}/g, '/')],
};

function checkBackend(backend: Section): void {
  backend.exactlyOne(['service', 'resource']);
  backend.ifSet('resource', (resource) => resource.require('kind', 'name'));
  backend.ifSet('service', (service) => {
    checkServiceName(service);
    const port = service.at('port');
    if (!port.text('name')) port.requireWithin('number', 1, 65535);
    else if (port.number('number')) port.atMostOne(['name', 'number']);
    else port.match('name', PORT_NAME);
  });
}

function checkPath(path: Section): void {
  const type = path.text('pathType');
  path.match('pathType', PATH_TYPE);
  if (type === 'Prefix' || type === 'Exact') path.match('path', LITERAL_PATH);
  else path.matchUnlessEmpty('path', ABSOLUTE_PATH);
  checkBackend(path.at('backend'));
}

function checkRule(rule: Section): void {
  rule.matchUnlessEmpty('host', RULE_HOST);
  rule.ifSet('http', (http) => {
    http.require('paths');
    http.each('paths', checkPath);
  });
}

function checkTls(tls: Section): void {
  const hosts = tls.indexed('hosts');
  for (const index of tls.list('hosts').keys()) {
    if (hosts.text(index)) hosts.match(index, TLS_HOST);
    else
      hosts.report('refused', index, 'the TLS certificate is given no host name', {
        related: [tls.path('secretName')],
      });
  }
  tls.matchUnlessEmpty('secretName', DNS_SUBDOMAIN);
}

export function checkIngress(ingress: Section): void {
  const [annotations, spec] = [ingress.at('metadata').at('annotations'), ingress.at('spec')];
  if (spec.has('defaultBackend')) checkBackend(spec.at('defaultBackend'));
  else spec.require('rules');
  spec.each('rules', checkRule);
  spec.each('tls', checkTls);
  spec.matchIfSet('ingressClassName', DNS_SUBDOMAIN);
  const className = spec.text('ingressClassName');
  if (
    className &&
    annotations.raw(CLASS_ANNOTATION) !== undefined &&
    annotations.text(CLASS_ANNOTATION) !== className
  ) {
    const related = [spec.path('ingressClassName')];
    annotations.refuse(CLASS_ANNOTATION, `be absent or match the ingress class ${code(className)}`, { related });
  }
}
