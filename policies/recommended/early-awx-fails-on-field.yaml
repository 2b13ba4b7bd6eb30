id: early-awx-fails-on-field
severity: error
summary: An AWX operator before 1.0.0 cannot render this field.
explanation: >-
  These releases are not rendered, so their known fault is listed here. From 0.27.0 the task's CPU limit goes through a
  filter that takes only a whole number or millicores.
kinds: [AWX]
releases: {since: 0.27.0, before: 1.0.0}
path: spec.task_resource_requirements.limits.cpu
onlyIfSet: true
when: string(value).contains('.')
message: Operator {{ release.version }} cannot read a CPU limit with a decimal point, so the reconcile stops. Write millicores.
fix:
  title: Write millicores
  set: {.: '{{ int(quantity(value) * 1000.0 + 0.5) }}m'}
fail:
  - spec: {task_resource_requirements: {limits: {cpu: '1.5'}}}
pass:
  - spec: {task_resource_requirements: {limits: {cpu: 1500m}}}
