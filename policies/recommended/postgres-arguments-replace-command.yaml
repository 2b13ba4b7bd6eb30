id: postgres-arguments-replace-command
severity: warning
summary: "On AWX operator 2.13.0, `postgres_extra_args` replaces PostgreSQL's command."
explanation: >-
  The sclorg image runs its arguments as a command, so the first option is taken for a program and the pod crashes.
  2.13.1 puts `run-postgresql` in front of them.
kinds: [AWX]
releases: {since: 2.13.0, before: 2.13.1}
path: spec.postgres_extra_args[0]
onlyIfSet: true
when: string(value).startsWith('-') && database.managed != false && spec.?postgres_image.orValue('sclorg').contains('sclorg')
message: Operator 2.13.0 runs these arguments in place of PostgreSQL, so its pod crashes. Use 2.15.0 or later.
fail:
  - spec: {postgres_extra_args: [-c, max_connections=500]}
pass:
  - release: 2.15.0
    spec: {postgres_extra_args: [-c, max_connections=500]}
