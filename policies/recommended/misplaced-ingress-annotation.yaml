id: misplaced-ingress-annotation
severity: warning
summary: An annotation for the Ingress is on the resource itself.
explanation: >-
  The operator does not copy the resource's annotations to what it creates, so the ingress controller and cert-manager
  never see them. Put them in `ingress_annotations`.
kinds: [AWX, EDA, AWXMeshIngress]
path: metadata.annotations[*]
onlyIfSet: true
when: >-
  ['ingress.kubernetes.io/', 'kubernetes.io/ingress.', 'cert-manager.io/', 'tls-acme', 'nginx.org/', 'haproxy.org/',
    'projectcontour.io/', 'konghq.com/'].exists(part, key.contains(part))
  && !cel.bind(text, spec.?ingress_annotations.orValue(''), type(text) == string && text.contains(key))
message: >-
  Annotations on the resource are not copied to its Ingress, so {{ key }} has no effect here. Move it to
  `spec.ingress_annotations`.
fix:
  title: Move it to ingress_annotations
  remove: [.]
  set:
    spec.ingress_annotations: "{{ (spec.?ingress_annotations.orValue('').trim() + '\\n' + key + ': \"' + value + '\"').trim() + '\\n' }}"
fail:
  - metadata: {annotations: {cert-manager.io/cluster-issuer: public}}
    spec: {ingress_type: ingress}
pass:
  - metadata: {annotations: {argocd.argoproj.io/sync-wave: '1'}}
    spec:
      ingress_type: ingress
      ingress_annotations: |
        cert-manager.io/cluster-issuer: public
