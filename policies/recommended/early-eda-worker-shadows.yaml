id: early-eda-worker-shadows
severity: warning
summary: On EDA operators 0.0.10 and 0.0.11, `worker` takes the place of the newer worker blocks.
explanation: >-
  These releases are not rendered, so this is listed here. When the deprecated `worker` block is present, `default_worker` and
  `activation_worker` are not read.
kinds: [EDA]
releases: {since: 0.0.10, before: 1.0.0}
path: [spec.activation_worker, spec.default_worker]
onlyIfSet: true
when: has(resource.spec.worker)
message: '{{ key }} has no effect while `worker` is set. Rename `worker` to `default_worker`, or remove it.'
fail:
  - spec: {automation_server_url: 'https://awx.example.com', worker: {replicas: 1}, activation_worker: {replicas: 3}}
pass:
  - spec: {automation_server_url: 'https://awx.example.com', default_worker: {replicas: 1}, activation_worker: {replicas: 3}}
