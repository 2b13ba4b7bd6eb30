import type { Installation } from '../../model/installation.ts';
import { isApplication } from '../../model/installation.ts';
import type { Problem } from '../../model/problem.ts';
import type { Example, Rule } from '../../model/rule.ts';
import { specRef, writtenText, writtenWord } from '../facts/spec.ts';

/** Each annotation that fails with the Service as the operator makes it, unless the spec says more. */
const MISFITS: readonly {
  readonly line: RegExp;
  isMended(installation: Installation, annotations: string): boolean;
  readonly message: string;
}[] = [
  {
    line: /^[^#\n]*\/backend-protocol\W+https/im,
    isMended: (installation) => writtenWord(installation, 'route_tls_termination_mechanism') === 'passthrough',
    message: 'The Service behind this Ingress speaks only HTTP, so the controller answers 502. Remove this annotation.',
  },
  {
    line: /^[ "']*alb\.ingress\./m,
    isMended: (installation, annotations) =>
      annotations.includes('/target-type') ||
      (writtenWord(installation, 'service_type') ?? 'clusterip') !== 'clusterip',
    message:
      'By default an AWS load balancer sends traffic to node ports, and this Service has none. Add `alb.ingress.kubernetes.io/target-type: ip`, or set `service_type: NodePort`.',
  },
];

const annotated = (line: string): Example => ({
  spec: `ingress_type: ingress\ningress_annotations: |\n  ${line}`,
});

export const ingressMissesService: Rule = {
  id: 'ingress-misses-service',
  severity: 'warning',
  summary: "The Ingress's annotations send traffic where the Service does not answer.",
  explanation:
    'Behind an Ingress the application serves plain HTTP from a ClusterIP Service. A controller that is told to speak TLS to it fails, and so does the AWS Load Balancer Controller unless its target type is `ip`.',
  link: 'https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2589',
  bad: [
    annotated('nginx.ingress.kubernetes.io/backend-protocol: HTTPS'),
    annotated('alb.ingress.kubernetes.io/scheme: internal'),
  ],
  good: [annotated('alb.ingress.kubernetes.io/target-type: ip')],
  check({ installation }) {
    const annotations = writtenText(installation, 'ingress_annotations');
    if (!annotations || !isApplication(installation) || writtenWord(installation, 'ingress_type') !== 'ingress')
      return [];
    return MISFITS.flatMap(({ line, isMended, message }): Problem[] => {
      const offset = annotations.search(line);
      if (offset < 0 || isMended(installation, annotations)) return [];
      return [{ at: { ...specRef(installation, 'ingress_annotations'), offset }, message }];
    });
  },
};
