# What "awx-policy-bot register" asks GitHub for. Editing this file does not change an App that exists.
name: awx-policy-bot
description: Reviews AWX and EDA manifests in pull requests and blocks changes that would break them.
public: false

default_permissions:
  checks: write # the verdict
  contents: read # the files of both revisions
  merge_queues: read # the merge_group event
  metadata: read # who may accept a risk
  pull_requests: write # review comments

default_events:
  - check_run
  - check_suite
  - merge_group
  - pull_request
