# For the contracts and for each service: fails a pull request for a fault that it causes in any repository.
name: Events in a pull request, across repositories

on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    env:
      # The scan passes over a folder whose name starts with a dot.
      EVCATALOG_FACTS: ${{ github.workspace }}/.evcatalog-facts
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.EVCATALOG_FACTS_REPOSITORY }}
          ref: evcatalog-facts
          path: .evcatalog-facts
          token: ${{ secrets.EVCATALOG_READ_TOKEN }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: acme/evcatalog@v1.0.0
        env:
          GOPRIVATE: github.com/${{ github.repository_owner }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: url.https://x-access-token:${{ secrets.EVCATALOG_READ_TOKEN }}@github.com/.insteadOf
          GIT_CONFIG_VALUE_0: https://github.com/
