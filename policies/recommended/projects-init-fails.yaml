id: projects-init-fails
severity: warning
summary: The init container cannot prepare the projects volume unless it runs as root.
explanation: >-
  With `projects_persistence`, an init container runs `chmod` and `chgrp` on the volume, which only its owner may do.
  Operators 0.29.0 to 1.0.0 use an image that is not root. Later ones use root, unless `security_context_settings` says
  otherwise. OpenShift has no such step.
link: https://github.com/ansible/awx-operator/issues/1054
kinds: [AWX]
releases: {since: 0.29.0}
path: spec.projects_persistence
onlyIfSet: true
when: >-
  value == true && cluster.platform != 'openshift'
  && cel.bind(settings, spec.?security_context_settings.orValue({}), type(settings) == map && ('runAsUser' in settings
    ? settings.runAsUser != 0
    : (compareVersions(release.version, '1.1.0') < 0 ? !has(spec.init_container_image)
      : settings.?runAsNonRoot.orValue(false) == true && !has(spec.init_projects_container_image))))
message: >-
  The init container that prepares this volume must be root or own the volume, and here it may not be root. If it fails,
  the pods never start. Give the volume to their user, or use operator 1.1.0 or later without `runAsUser` and `runAsNonRoot`.
fail:
  - release: 1.0.0
    spec: {projects_persistence: true}
  - spec: {projects_persistence: true, security_context_settings: {runAsUser: 1024}}
pass:
  - spec: {projects_persistence: true}
  - release: 1.0.0
    spec: {projects_persistence: true, security_context_settings: {runAsUser: 0}}
