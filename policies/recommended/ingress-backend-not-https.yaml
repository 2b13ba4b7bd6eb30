id: ingress-backend-not-https
severity: warning
summary: The ingress controller is told to speak TLS to a Service that speaks plain HTTP.
explanation: >-
  Behind an Ingress the application serves only HTTP, and TLS ends at the controller. With `backend-protocol: HTTPS` every
  request is answered with 502.
kinds: [AWX, EDA]
path: spec.ingress_annotations
onlyIfSet: true
when: >-
  type(value) == string && value.contains('backend-protocol') && spec.?ingress_type.orValue('') in ['ingress', 'Ingress']
  && !(spec.?route_tls_termination_mechanism.orValue('') in ['passthrough', 'Passthrough'])
  && value.matches('(?mi)^[^#\\n]*/backend-protocol\\W+https')
message: The Service behind this Ingress speaks only HTTP, so the controller answers 502. Remove `backend-protocol`.
fail:
  - spec: {ingress_type: ingress, ingress_annotations: "nginx.ingress.kubernetes.io/backend-protocol: HTTPS\n"}
pass:
  - spec: {ingress_type: ingress, ingress_annotations: "nginx.ingress.kubernetes.io/backend-protocol: HTTP\n"}
