# Save as .github/workflows/awx-policy.yml, and make the job "review" a required check.
name: AWX policy

on:
  pull_request:
    types: [opened, synchronize, reopened, edited] # "edited" covers a change of base branch

permissions:
  contents: read
  checks: write
  pull-requests: write

concurrency:
  group: awx-policy-${{ github.event.pull_request.number }}

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      # The pull request is read through the API, so nothing is checked out.
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - run: npx --yes "$SOURCE" review "$TARGET"
        env:
          # Where your copy of awx-policy-bot lives, at a commit that you trust.
          SOURCE: git+https://github.com/YOUR-ORG/awx-policy-bot.git#COMMIT
          TARGET: ${{ github.repository }}#${{ github.event.pull_request.number }}
          GITHUB_TOKEN: ${{ github.token }}
