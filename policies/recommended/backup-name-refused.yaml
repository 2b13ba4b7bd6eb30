id: backup-name-refused
severity: error
summary: A backup's or a restore's name cannot be that of a container.
explanation: >-
  The operator names a container after the resource, with `-db-management` added. A container's name has no dots and at most
  63 characters, which leaves 49. Dates with dots are the usual cause.
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path: metadata.name
onlyIfSet: true
when: type(value) == string && value.matches('^[a-z0-9.-]+$') && (value.contains('.') || size(value) > 49)
message: >-
  The operator names a container after this resource, and the API server refuses that name, so nothing is backed up or
  restored. Use at most 49 characters, and no dots.
fix:
  title: Write dashes for the dots
  set: {.: "{{ value.split('.').join('-') }}"}
fail:
  - metadata: {name: before-2.19.1}
    spec: {deployment_name: awx}
pass:
  - metadata: {name: before-2-19-1}
    spec: {deployment_name: awx}
