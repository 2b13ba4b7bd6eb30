id: https-origin-not-trusted
severity: warning
summary: A load balancer ends HTTPS, and AWX does not trust that origin.
explanation: >-
  From AWX 22.3.0, a request whose origin is `https://` fails the CSRF check if it arrives as plain HTTP, as it does behind
  a load balancer that adds no headers. Nobody can log in. The setting can also be made through AWX's API.
link: https://github.com/ansible/awx/issues/14024
kinds: [AWX]
releases: {since: 2.2.0}
path: spec.loadbalancer_protocol
onlyIfSet: true
when: >-
  value == 'https' && spec.?service_type.orValue('') in ['LoadBalancer', 'loadbalancer']
  && spec.?ingress_type.orValue('none') == 'none' && !has(spec.extra_settings_files) && !has(spec.web_extra_volume_mounts)
  && !spec.?extra_settings.orValue([]).exists(item, type(item) == map && item.?setting.orValue('') == 'CSRF_TRUSTED_ORIGINS')
message: >-
  AWX receives plain HTTP from this load balancer, so logging in over HTTPS can fail the CSRF check. Add its `https://` address
  to `CSRF_TRUSTED_ORIGINS` in `extra_settings`.
fail:
  - spec: {service_type: LoadBalancer, loadbalancer_protocol: https, loadbalancer_port: 443}
pass:
  - spec:
      service_type: LoadBalancer
      loadbalancer_protocol: https
      extra_settings: [{setting: CSRF_TRUSTED_ORIGINS, value: ['https://awx.example.com']}]
