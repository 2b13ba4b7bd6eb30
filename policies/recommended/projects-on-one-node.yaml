id: projects-on-one-node
severity: warning
summary: Several replicas share a projects volume that only one node can mount.
explanation: >-
  Every web and task pod mounts the projects volume. With ReadWriteOnce, a pod that lands on a second node never starts.
  It is not reported for a cluster whose facts show one node, or for the local-path class, which draws the pods to its node.
link: https://github.com/ansible/awx-operator/pull/1553
kinds: [AWX]
path: spec.projects_storage_access_mode
onlyIfSet: true
when: >-
  value == 'ReadWriteOnce' && spec.?projects_persistence.orValue(false) == true
  && spec.?projects_existing_claim.orValue('') == '' && spec.?projects_storage_class.orValue('') != 'local-path'
  && size(cluster.?nodes.orValue([])) != 1
  && ['replicas', 'web_replicas', 'task_replicas'].exists(field, field in spec && type(spec[field]) == int && spec[field] > 1)
message: >-
  Only one node can mount a ReadWriteOnce volume, so a replica on any other node never starts. Use storage that offers
  ReadWriteMany, or keep all pods on one node.
fail:
  - spec: {projects_persistence: true, projects_storage_access_mode: ReadWriteOnce, web_replicas: 3}
pass:
  - spec: {projects_persistence: true, projects_storage_access_mode: ReadWriteOnce}
