id: unsupported-awx-version
severity: warning
summary: '`image_version` is an AWX that this operator release cannot run, or one that floats.'
explanation: >-
  Only the AWX that comes with an operator release is supported. Two changes are known to break other pairs: AWX 22 and
  operator 2.0.0 split the web and task pods, and AWX 24 and operator 2.13.0 moved migrations to a Job. `latest` can
  migrate the database whenever a pod restarts.
link: https://github.com/ansible/awx-operator/issues/373
kinds: [AWX]
releases: {since: 1.0.0}
path: spec.image_version
onlyIfSet: true
when: >-
  spec.?image.orValue('').endsWith('ansible/awx')
  && (value in ['latest', 'devel'] || value == release.version || (value.matches('^[12][0-9][.][0-9]+[.][0-9]+$')
    && [['22.0.0', '2.0.0'], ['24.0.0', '2.13.0']].exists(pair,
      (compareVersions(value, pair[0]) < 0) != (compareVersions(release.version, pair[1]) < 0))))
message: >-
  Operator {{ release.version }} is not made for AWX {{ value }}, so pods may fail to start or to migrate. Use the version
  that comes with the operator.
fail:
  - spec: {image: quay.io/ansible/awx, image_version: 21.14.0}
  - spec: {image: quay.io/ansible/awx, image_version: latest}
  - spec: {image: quay.io/ansible/awx, image_version: 2.19.1}
pass:
  - spec: {image: quay.io/ansible/awx, image_version: 24.6.1}
