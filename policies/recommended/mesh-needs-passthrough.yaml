id: mesh-needs-passthrough
severity: warning
summary: A mesh ingress's Ingress would end the TLS that the hop node must see.
explanation: >-
  Execution nodes prove who they are to the hop node with their own certificates, so the controller must pass TLS through.
  The operator asks for that only with `ingress_controller: nginx`.
kinds: [AWXMeshIngress]
path: spec.ingress_type
onlyIfSet: true
when: >-
  value in ['ingress', 'Ingress'] && spec.?ingress_controller.orValue('') == ''
  && spec.?ingress_class_name.orValue('') == 'nginx' && !string(spec.?ingress_annotations.orValue('')).contains('passthrough')
message: >-
  Nothing tells nginx to pass TLS through to the hop node, so no execution node can connect. Set `ingress_controller: nginx`.
fix:
  title: Name the controller
  set: {spec.ingress_controller: nginx}
fail:
  - spec: {deployment_name: awx, ingress_type: Ingress, external_hostname: hop.example.com, ingress_class_name: nginx}
pass:
  - spec: {deployment_name: awx, ingress_type: Ingress, external_hostname: hop.example.com, ingress_class_name: nginx, ingress_controller: nginx}
