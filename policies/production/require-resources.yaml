id: require-resources
severity: error
summary: A container lacks requests or a memory limit.
explanation: >-
  Without requests the scheduler overfills a node, and without a memory limit one container can starve the rest. The
  operators' defaults have small requests and no limits. A CPU limit is not demanded, as it only throttles, and init
  containers are not checked.
kinds: [AWX, EDA]
path: spec
when: >-
  containers.exists(container, !container.init && !(has(container.?resources.?limits.memory)
    && (has(container.?resources.?requests.cpu) || has(container.?resources.?limits.cpu))))
message: >-
  These containers lack a CPU request or a memory limit:
  {{ containers.filter(container, !container.init && !(has(container.?resources.?limits.memory)
    && (has(container.?resources.?requests.cpu) || has(container.?resources.?limits.cpu)))).map(container, container.name).join(', ') }}.
  Set both in their `resource_requirements`.
fail:
  - spec: {}
pass:
  - spec:
      web_resource_requirements: &resources {requests: {cpu: 100m, memory: 512Mi}, limits: {memory: 2Gi}}
      task_resource_requirements: *resources
      ee_resource_requirements: *resources
      redis_resource_requirements: *resources
      rsyslog_resource_requirements: *resources
      postgres_resource_requirements: *resources
      init_container_resource_requirements: *resources
