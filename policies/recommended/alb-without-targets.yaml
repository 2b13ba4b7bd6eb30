id: alb-without-targets
severity: warning
summary: An AWS load balancer has no node port to send traffic to.
explanation: >-
  The AWS Load Balancer Controller targets node ports unless the target type is `ip`, and the operator's Service is a
  ClusterIP by default. The controller may have been given another default.
link: https://github.com/kubernetes-sigs/aws-load-balancer-controller/issues/2589
kinds: [AWX, EDA]
path: spec.ingress_annotations
onlyIfSet: true
when: >-
  type(value) == string && value.contains('alb.ingress.') && !value.contains('/target-type')
  && spec.?ingress_type.orValue('') in ['ingress', 'Ingress']
  && spec.?service_type.orValue('ClusterIP') in ['ClusterIP', 'clusterip']
message: >-
  By default an AWS load balancer sends traffic to node ports, and this Service has none. Add
  `alb.ingress.kubernetes.io/target-type: ip`, or set `service_type: NodePort`.
fail:
  - spec: {ingress_type: ingress, ingress_annotations: "alb.ingress.kubernetes.io/scheme: internal\n"}
pass:
  - spec: {ingress_type: ingress, ingress_annotations: "alb.ingress.kubernetes.io/target-type: ip\n"}
