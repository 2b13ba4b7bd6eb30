id: no-privileged-pods
severity: error
summary: A pod runs privileged, or as root.
explanation: >-
  A privileged container controls its node, and AWX needs neither that nor root. The official chart adds `runAsUser: 0`
  unless `security_context_settings` is set, even to an empty map.
kinds: [AWX]
path:
  - spec.task_privileged
  - spec.security_context_settings.runAsUser
  - spec.postgres_security_context_settings.runAsUser
  - spec.postgres_security_context_settings.privileged
onlyIfSet: true
when: "key == 'runAsUser' ? value == 0 : value == true"
message: With this {{ key }}, a break-in gives root's rights. AWX does not need it; remove it.
fail:
  - spec: {task_privileged: true}
  - spec: {security_context_settings: {runAsUser: 0}}
pass:
  - spec: {task_privileged: false, security_context_settings: {runAsUser: 1000}}
