id: require-pinned-images
severity: error
summary: An image, or the operator's release, is not pinned.
explanation: >-
  A tag such as `latest` or `main` can change whenever a pod restarts, with no review. The operators' own defaults have
  such tags, among them the image of PostgreSQL, so set those fields too.
kinds: [AWX, EDA]
path:
  - release
  - spec.image
  - spec.image_web
  - spec.postgres_image
  - spec.redis_image
  - spec.control_plane_ee_image
  - spec.init_container_image
  - spec.init_projects_container_image
  - spec.ee_images[*].image
# The map gives the endings of the names of the containers that each field's image goes to.
when: >-
  path == 'release' ? release.certainty == 'assumed' || release.declared == 'main'
  : path.startsWith('spec.ee_images') ? type(value) == string && !pinned(value)
  : {
      'image': ['-task', '-api'], 'image_web': ['-ui'], 'postgres_image': ['postgres'], 'redis_image': ['redis'],
      'control_plane_ee_image': ['-ee'], 'init_container_image': ['init-receptor'],
      'init_projects_container_image': ['init-projects']
    }[key].exists(ending, containers.exists(container, container.name.endsWith(ending) && !pinned(container.image)))
message: '{{ key }} resolves to a tag such as `latest`, which can change with no review. Pin it to a version or a digest.'
fail:
  - spec: {}
pass:
  - spec: {postgres_image: quay.io/sclorg/postgresql-15-c9s, postgres_image_version: '20240605'}
