id: load-balancer-class-changed
severity: error
summary: The change edits the class of a load balancer, which is immutable.
explanation: >-
  The API server refuses to set or change `loadBalancerClass` on a Service that is already a load balancer. To move to
  another class, delete the Service as the change merges, and waive this rule for it.
kinds: [AWX]
releases: {since: 2.13.0}
path: spec.loadbalancer_class
onlyIfSet: true
when: >-
  before != null && before.resource.metadata.?name.orValue('') == resource.metadata.?name.orValue('')
  && [spec, before.spec].all(each, each.?service_type.orValue('') in ['LoadBalancer', 'loadbalancer'])
  && value != before.spec.?loadbalancer_class.orValue('') && !before.spec.?loadbalancer_class.orValue('').contains('$')
message: >-
  A Service keeps its load balancer class, so the API server refuses this edit and every reconcile fails. Leave it as it was,
  or delete the Service when this merges.
fail:
  - spec: {service_type: LoadBalancer, loadbalancer_class: example.com/new}
    before: {spec: {service_type: LoadBalancer}}
pass:
  - spec: {service_type: LoadBalancer, loadbalancer_class: example.com/new}
    before: {spec: {}}
