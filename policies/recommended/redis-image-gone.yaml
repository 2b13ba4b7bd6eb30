id: redis-image-gone
severity: warning
summary: The Redis image's `latest` tag is no longer in its registry.
explanation: >-
  EDA operators 0.0.6 to 1.0.1 run `quay.io/sclorg/redis-6-c9s:latest`, a tag that was deleted. Redis starts only where
  a node or a mirror still has it. 1.0.2 uses the tag `c9s`.
link: https://github.com/ansible/eda-server-operator/issues/188
kinds: [EDA]
releases: {since: 0.0.6, before: 1.0.2}
path: release
when: >-
  !has(spec.redis_image)
  || (spec.redis_image == 'quay.io/sclorg/redis-6-c9s' && spec.?redis_image_version.orValue('') == 'latest')
message: >-
  Operator {{ release.version }} runs Redis from a `latest` tag that was deleted, so it cannot be pulled unless it is
  cached. Use operator 1.0.2, or set `redis_image` with `redis_image_version: c9s`.
fix:
  title: Use the c9s tag
  set: {spec.redis_image: quay.io/sclorg/redis-6-c9s, spec.redis_image_version: c9s}
fail:
  - spec: {automation_server_url: 'https://awx.example.com'}
pass:
  - spec: {automation_server_url: 'https://awx.example.com', redis_image: quay.io/sclorg/redis-6-c9s, redis_image_version: c9s}
