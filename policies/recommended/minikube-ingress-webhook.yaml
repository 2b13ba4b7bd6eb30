id: minikube-ingress-webhook
severity: error
summary: minikube 1.19.0 refuses every Ingress.
explanation: >-
  The ingress add-on of minikube 1.19.0 registers an admission webhook that answers every Ingress with status 500, so the
  reconcile fails. 1.18.1 does not have the fault.
link: https://github.com/ansible/awx-operator/issues/205
kinds: [AWX, EDA, AWXMeshIngress]
platforms: [minikube]
path: [spec.ingress_type, spec.tower_ingress_type]
onlyIfSet: true
when: >-
  value in ['ingress', 'Ingress'] && 'ingress-nginx' in cluster.addons
  && cluster.?platformVersion.orValue('') in ['1.19', '1.19.0']
message: >-
  On minikube 1.19.0, the admission webhook of ingress-nginx fails every Ingress with status 500, so the reconcile
  stops here. Use another minikube, or delete the `ingress-nginx-admission` webhook configuration.
fail:
  - cluster: {platform: minikube, platformVersion: 1.19.0, addons: [ingress-nginx]}
    spec: {ingress_type: ingress}
pass:
  - cluster: {platform: minikube, platformVersion: 1.18.1, addons: [ingress-nginx]}
    spec: {ingress_type: ingress}
