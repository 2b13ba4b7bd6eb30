id: misplaced-service-annotation
severity: warning
summary: An annotation for the Service is on the resource itself.
explanation: >-
  The operator does not copy the resource's annotations to what it creates. A load balancer that was meant to be
  internal is then created with a public address. Put them in `service_annotations`.
link: https://github.com/ansible/awx-operator/issues/1558
kinds: [AWX, EDA]
path: metadata.annotations[*]
onlyIfSet: true
when: >-
  ['load-balancer', 'loadbalancer', 'service.beta.', 'service.kubernetes.', 'metallb', 'kube-vip', 'lb-ipam', 'lbipam',
    'cloud.google.com/neg', 'cloud.google.com/backend-config', 'tailscale.com/expose'].exists(part, key.contains(part))
  && !key.contains('ingress.')
  && !cel.bind(text, spec.?service_annotations.orValue(''), type(text) == string && text.contains(key))
message: >-
  Annotations on the resource are not copied to its Service, so {{ key }} has no effect here. Move it to
  `spec.service_annotations`.
fix:
  title: Move it to service_annotations
  remove: [.]
  set:
    spec.service_annotations: "{{ (spec.?service_annotations.orValue('').trim() + '\\n' + key + ': \"' + value + '\"').trim() + '\\n' }}"
fail:
  - metadata: {annotations: {networking.gke.io/load-balancer-type: Internal}}
    spec: {service_type: LoadBalancer}
pass:
  - spec:
      service_type: LoadBalancer
      service_annotations: |
        networking.gke.io/load-balancer-type: Internal
