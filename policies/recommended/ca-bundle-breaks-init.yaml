id: ca-bundle-breaks-init
severity: warning
summary: With a CA bundle, the init container crashes on the current `awx-ee:latest`.
explanation: >-
  These releases run `update-ca-trust` in `quay.io/ansible/awx-ee:latest`. Since September 2024 that command needs root
  there, so pods crash on any node that pulls the image anew. Later operators pin the image.
link: https://github.com/ansible/awx-ee/issues/258
kinds: [AWX]
releases: {since: 0.29.0, before: 2.13.0}
path: spec.bundle_cacert_secret
onlyIfSet: true
when: '!has(spec.init_container_image) && !has(spec.control_plane_ee_image)'
message: >-
  This release installs the bundle with `awx-ee:latest`, in which that has failed with "Permission denied" since
  September 2024. Pin `init_container_image` and `init_container_image_version`.
fail:
  - spec: {bundle_cacert_secret: company-ca}
pass:
  - spec: {bundle_cacert_secret: company-ca, init_container_image: quay.io/ansible/awx-ee, init_container_image_version: 24.6.1}
