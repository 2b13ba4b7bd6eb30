import { DNS_LABEL, type Format, HOST_NAME, oneOf } from '../names.ts';
import { ABSOLUTE_PATH } from '../paths.ts';
import type { Section } from '../section.ts';

const TERMINATION = oneOf('edge', 'passthrough', 'reencrypt');
const HOST: Format = {
  flaw: (text) =>
    HOST_NAME.flaw(text) ??
    (text.split('.').some((label) => DNS_LABEL.flaw(label)) ? 'have at most 63 characters between dots' : undefined),
  repair: HOST_NAME.repair,
};

/** The basics of OpenShift's own validation. */
export function checkRoute(route: Section): void {
  const spec = route.at('spec');
  spec.matchUnlessEmpty('host', HOST);
  spec.matchUnlessEmpty('path', ABSOLUTE_PATH);
  spec.at('to').require('name');
  spec.at('to').within('weight', 0, 256);
  spec.ifSet('tls', (tls) => tls.match('termination', TERMINATION));
}
