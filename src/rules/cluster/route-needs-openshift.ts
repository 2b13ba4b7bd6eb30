import type { Rule } from '../../model/rule.ts';
import { code } from '../../model/wording.ts';
import { configured } from '../examples/parts.ts';
import { specRef, writtenWord } from '../facts/spec.ts';

export const routeNeedsOpenShift: Rule = {
  id: 'route-needs-openshift',
  severity: 'error',
  summary: 'The spec asks for a Route, but the declared cluster is not OpenShift.',
  explanation:
    'Only OpenShift serves the Route API. Elsewhere the operator cannot create one, and the reconcile fails. Use an Ingress.',
  bad: [{ spec: 'ingress_type: route', files: configured('clusters:\n  - platform: k3s') }],
  good: [
    { spec: 'ingress_type: route', files: configured('clusters:\n  - platform: openshift') },
    { spec: 'ingress_type: route' },
  ],
  check({ installation, cluster }) {
    if (cluster.platform === 'openshift' || writtenWord(installation, 'ingress_type') !== 'route') return [];
    const message = `The cluster is declared as ${code(cluster.platform)}, and only OpenShift has Routes, so the reconcile fails. Use \`ingress_type: ingress\`.`;
    return [{ at: specRef(installation, 'ingress_type'), message }];
  },
};
