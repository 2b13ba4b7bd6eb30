id: ingress-api-removed
severity: error
summary: The declared Kubernetes version no longer serves this Ingress API.
explanation: Kubernetes 1.22 removed the beta versions of Ingress. The field's default, `networking.k8s.io/v1`, is right.
link: https://kubernetes.io/docs/reference/using-api/deprecation-guide/
kinds: [AWX, EDA, AWXMeshIngress]
path: spec.ingress_api_version
onlyIfSet: true
when: >-
  value.endsWith('/v1beta1') && spec.?ingress_type.orValue('') in ['ingress', 'Ingress']
  && compareVersions(cluster.?kubernetes.orValue('0'), '1.22') >= 0
message: Kubernetes {{ cluster.kubernetes }} does not serve {{ value }}, so the Ingress cannot be created. Remove the field.
fix: {title: Remove the field, remove: [.]}
fail:
  - cluster: {kubernetes: '1.28'}
    spec: {ingress_type: ingress, ingress_api_version: networking.k8s.io/v1beta1}
pass:
  - cluster: {kubernetes: '1.28'}
    spec: {ingress_type: ingress}
