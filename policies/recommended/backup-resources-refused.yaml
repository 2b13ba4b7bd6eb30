id: backup-resources-refused
severity: error
summary: The API server would refuse the resources of a backup's or a restore's pod.
explanation: >-
  The CRD takes any text for these amounts, and the operator pastes them into a pod. Each must be a quantity, and no
  request may exceed its limit.
kinds: [AWXBackup, AWXRestore, EDABackup, EDARestore]
path:
  - spec.backup_resource_requirements[*][*]
  - spec.restore_resource_requirements[*][*]
onlyIfSet: true
when: >-
  cel.bind(field, path.split('.')[1], cel.bind(pattern, '^[+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$',
    field in release.fields && resource.kind.lowerAscii().endsWith(field.split('_')[0]) && type(value) == string
    && (!value.matches(pattern) || (path.contains('.requests.')
      && cel.bind(limit, spec[field].?limits[?key].orValue(''),
        type(limit) == string && limit.matches(pattern) && quantity(value) > quantity(limit))))))
message: >-
  The API server refuses the pod with {{ value }} here, so nothing is backed up or restored. Write a quantity such as `500m`
  or `1Gi`, and keep each request within its limit.
fail:
  - spec: {deployment_name: awx, backup_resource_requirements: {limits: {memory: 1GB}}}
  - spec: {deployment_name: awx, backup_resource_requirements: {requests: {memory: 2Gi}, limits: {memory: 1Gi}}}
pass:
  - spec: {deployment_name: awx, backup_resource_requirements: {requests: {memory: 1Gi, cpu: 25m}, limits: {memory: 2Gi}}}
