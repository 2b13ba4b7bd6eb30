id: projects-init-fails
severity: warning
summary: The init container cannot prepare the projects volume unless it runs as root.
explanation: >-
  With `projects_persistence`, an init container runs `chmod` and `chgrp` on the volume, which only root or its owner may
  do. `security_context_settings` applies to that container too. OpenShift has no such step.
link: https://github.com/ansible/awx-operator/issues/2075
kinds: [AWX]
releases: {since: 0.15.0}
path: [spec.security_context_settings.runAsUser, spec.security_context_settings.runAsNonRoot]
onlyIfSet: true
when: >-
  spec.?projects_persistence.orValue(false) == true && cluster.platform != 'openshift'
  && (key == 'runAsUser'
    ? type(value) == int && value > 0
    : value == true && !has(spec.security_context_settings.runAsUser) && !has(spec.init_projects_container_image)
      && compareVersions(release.version, '1.1.0') >= 0)
message: >-
  The init container that prepares the projects volume must be root or own the volume, and {{ key }} keeps it from being root.
  If it fails, the pods never start. Remove this, or name a user that owns the volume.
fail:
  - spec: {projects_persistence: true, security_context_settings: {runAsUser: 1024}}
  - spec: {projects_persistence: true, security_context_settings: {runAsNonRoot: true}}
pass:
  - spec: {projects_persistence: true, security_context_settings: {runAsUser: 0}}
