id: early-awx-fails-on-field
severity: error
summary: An AWX operator before 1.0.0 cannot render this field.
explanation: >-
  These releases are not rendered, so their known faults are listed here. The operator adds the version to an image, so the
  image has no tag and the version must be set. From 0.27.0 the task's CPU limit goes through a filter that takes only a
  whole number or millicores.
kinds: [AWX]
releases: {since: 0.15.0, before: 1.0.0}
path: [spec.task_resource_requirements.limits.cpu, spec.image, spec.redis_image, spec.init_container_image]
onlyIfSet: true
when: >-
  key == 'cpu'
  ? compareVersions(release.version, '0.27.0') >= 0 && string(value).contains('.')
  : !((key + '_version') in spec) || string(value).matches('^([^@]*/)?[^/@]*:[^/]*$')
message: >-
  Operator {{ release.version }} cannot use this {{ key }}, so AWX is not deployed. A CPU limit has no decimal point. An image
  has no tag, and needs its `_version` field.
fix:
  title: Write millicores
  set: {.: '{{ int(quantity(value) * 1000.0 + 0.5) }}m'}
fail:
  - spec: {task_resource_requirements: {limits: {cpu: '1.5'}}}
  - spec: {image: registry.example.com/ansible/awx}
  - spec: {image: 'registry.example.com/ansible/awx:21.7.0', image_version: 21.7.0}
pass:
  - spec: {task_resource_requirements: {limits: {cpu: 1500m}}}
  - spec: {image: 'registry.example.com:5000/ansible/awx', image_version: 21.7.0}
