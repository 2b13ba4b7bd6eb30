id: openshift-refuses-pod
severity: warning
summary: OpenShift's default security context constraint refuses this setting.
explanation: >-
  By default OpenShift allows no privileged container, and only user and group ids from the namespace's own range, which
  it assigns itself. The pods are not created unless the service account has been granted another constraint.
link: https://github.com/ansible/awx-operator/issues/647
kinds: [AWX]
platforms: [openshift]
path:
  - spec.task_privileged
  - spec.security_context_settings.runAsUser
  - spec.security_context_settings.fsGroup
  - spec.postgres_security_context_settings.runAsUser
onlyIfSet: true
when: value == true || (type(value) == int && value < 1000000000)
message: >-
  OpenShift's default security context constraint refuses a pod with this {{ key }}. Remove it, or grant the service
  account a constraint that allows it.
fail:
  - spec: {ingress_type: route, security_context_settings: {runAsUser: 1000}}
pass:
  - spec: {ingress_type: route, task_privileged: false}
