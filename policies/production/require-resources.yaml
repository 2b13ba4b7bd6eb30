id: require-resources
severity: error
summary: A container lacks a CPU request or a memory limit.
explanation: >-
  Without requests the scheduler overfills a node, and without a memory limit one container can starve the rest. The
  operators' defaults have small requests and no limits. A CPU limit is not demanded, as it only throttles, and init
  containers are not checked.
kinds: [AWX, EDA]
path:
  - spec.web_resource_requirements
  - spec.task_resource_requirements
  - spec.ee_resource_requirements
  - spec.redis_resource_requirements
  - spec.rsyslog_resource_requirements
  - spec.postgres_resource_requirements
  - spec.api.resource_requirements
  - spec.ui.resource_requirements
  - spec.scheduler.resource_requirements
  - spec.default_worker.resource_requirements
  - spec.activation_worker.resource_requirements
  - spec.event_stream.resource_requirements
  - spec.redis.resource_requirements
  - spec.database.resource_requirements
when: >-
  cel.bind(field, path.split('.')[1],
    field in release.fields
    && !(field in ['postgres_resource_requirements', 'database'] && database.managed != true)
    && !(field == 'ui' && spec.?ui_disabled.orValue(false))
    && !(field == 'redis' && !containers.exists(container, container.name == 'redis'))
    && (value == null || !has(value.?limits.memory) || !(has(value.?requests.cpu) || has(value.?limits.cpu))))
message: '{{ path }} needs `requests.cpu` and `limits.memory`, or this container can starve the others on its node.'
fail:
  - spec: {}
  - kind: EDA
    spec: {automation_server_url: 'https://awx.example.com'}
pass:
  - spec:
      web_resource_requirements: &resources {requests: {cpu: 100m}, limits: {memory: 2Gi}}
      task_resource_requirements: *resources
      ee_resource_requirements: *resources
      redis_resource_requirements: *resources
      rsyslog_resource_requirements: *resources
      postgres_resource_requirements: *resources
  - kind: EDA
    spec:
      automation_server_url: https://awx.example.com
      api: &component {replicas: 1, resource_requirements: *resources}
      ui: *component
      scheduler: *component
      default_worker: *component
      activation_worker: *component
      redis: *component
      database: {resource_requirements: *resources}
