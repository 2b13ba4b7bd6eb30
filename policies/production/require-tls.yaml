id: require-tls
severity: error
summary: The application is published without TLS.
explanation: >-
  An Ingress needs a TLS Secret for each host, or an annotation that gives a cloud load balancer its certificate. Without
  an Ingress or a Route, a load balancer needs `loadbalancer_protocol: https`, and a node port is always plain HTTP.
kinds: [AWX, EDA]
path: [spec.ingress_type, spec.service_type]
onlyIfSet: true
when: >-
  key == 'ingress_type'
  ? value in ['ingress', 'Ingress']
    && !['certificate', 'ssl-cert', 'pre-shared-cert', 'router.tls'].exists(part, spec.?ingress_annotations.orValue('').contains(part))
    && ('ingress_hosts' in release.fields && size(spec.?ingress_hosts.orValue([])) > 0
      ? spec.ingress_hosts.exists(host, host.?tls_secret.orValue('') == '')
      : spec.?ingress_tls_secret.orValue('') == '')
  : spec.?ingress_type.orValue('none') == 'none'
    && (value.lowerAscii() == 'nodeport'
      || (value.lowerAscii() == 'loadbalancer' && spec.?loadbalancer_protocol.orValue('http') != 'https'))
message: >-
  This publishes the application over plain HTTP, where passwords and tokens can be read on the way. Use an Ingress with
  a TLS Secret for each host, or a Route.
fail:
  - spec: {ingress_type: ingress, ingress_hosts: [{hostname: awx.example.com}]}
  - spec: {service_type: NodePort}
pass:
  - spec: {ingress_type: ingress, ingress_hosts: [{hostname: awx.example.com, tls_secret: awx-tls}]}
  - spec: {service_type: ClusterIP}
