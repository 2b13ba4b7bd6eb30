id: keep-claim-inverted
severity: warning
summary: '`postgres_keep_pvc_after_upgrade` does the opposite on this release.'
explanation: >-
  From 0.26.0 to 2.13.0, a PostgreSQL upgrade deletes the old claim when this field is true, and keeps it when it is
  false. Later releases always keep it.
kinds: [AWX]
releases: {since: 0.26.0, before: 2.13.1}
path: spec.postgres_keep_pvc_after_upgrade
onlyIfSet: true
when: value == true && database.managed != false
message: >-
  Operator {{ release.version }} reads this field the wrong way round: with `true`, a PostgreSQL upgrade deletes the old
  claim. Take a backup before one, or use 2.15.0 or later.
fail:
  - spec: {postgres_keep_pvc_after_upgrade: true}
pass:
  - release: 2.15.0
    spec: {postgres_keep_pvc_after_upgrade: true}
