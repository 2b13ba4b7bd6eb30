id: require-pinned-images
severity: error
summary: An image, or the operator's release, is not pinned.
explanation: >-
  A tag such as `latest` or `main` can change whenever a pod restarts, with no review. The operators' own defaults have
  such tags, among them the image of PostgreSQL, so set those fields too.
kinds: [AWX, EDA]
path: [release, spec]
when: >-
  path == 'release'
  ? release.certainty == 'assumed' || release.declared == 'main'
  : containers.exists(container, !pinned(container.image))
message: >-
  {{ path == 'release' ? 'the operator' : containers.map(container, container.image).filter(image, !pinned(image))[0] }}
  is not pinned, so it can change with no review. Give it a version or a digest.
fail:
  - spec: {}
pass:
  - spec: {postgres_image: quay.io/sclorg/postgresql-15-c9s, postgres_image_version: '20240605'}
