id: early-projects-init-fails
severity: warning
summary: AWX operators 0.29.0 to 1.0.0 cannot prepare the projects volume.
explanation: >-
  Their init container runs `chmod` and `chgrp` on the volume from an image that is not root, which fails on most storage.
  1.1.0 gives that step an image of its own. OpenShift has no such step.
link: https://github.com/ansible/awx-operator/issues/1054
kinds: [AWX]
releases: {since: 0.29.0, before: 1.1.0}
path: spec.projects_persistence
onlyIfSet: true
when: >-
  value == true && cluster.platform != 'openshift' && !has(spec.init_container_image)
  && !has(spec.security_context_settings)
message: >-
  Operator {{ release.version }} changes the owner of this volume from a container that is not root. If that fails, the pod never
  starts. Use 1.1.0 or later.
fix: {title: Pin operator 1.1.0, upgrade: 1.1.0}
fail:
  - spec: {projects_persistence: true}
pass:
  - release: 1.1.0
    spec: {projects_persistence: true}
