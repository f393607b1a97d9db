# Fails a pull request for what it breaks or adds. Put your own copy of evcatalog, and a release's tag, after uses.
name: Events in a pull request
on: pull_request

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Without this step, only what the repository declares is read.
      - name: Take the saved topology
        run: |
          if git fetch --quiet --depth 1 origin evcatalog-topology 2> /dev/null; then
            git show FETCH_HEAD:topology.json > "$RUNNER_TEMP/topology.json"
            echo "EVCATALOG_DEFINITIONS=$RUNNER_TEMP/topology.json" >> "$GITHUB_ENV"
          fi
      - uses: acme/evcatalog@v1.0.0
