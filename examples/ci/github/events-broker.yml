# Saves the broker's topology for the other workflows, then checks the code against the broker.
name: Events on the broker

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: write

concurrency: evcatalog-topology

jobs:
  check:
    # The runner must be able to reach the management API.
    runs-on: ubuntu-latest
    env:
      BROKER: ${{ vars.EVCATALOG_BROKER }}
      EVCATALOG_BROKER_USER: ${{ vars.EVCATALOG_BROKER_USER }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: acme/evcatalog/ci/install@v1.0.0
      - name: Save the topology
        env:
          EVCATALOG_BROKER_PASSWORD: ${{ secrets.EVCATALOG_BROKER_PASSWORD }}
        run: |
          evcatalog export --broker "${BROKER:?set the variable EVCATALOG_BROKER}" --format definitions > "$RUNNER_TEMP/topology.json"
          # A branch of its own, with one commit, needs no way around the default branch's protection.
          blob=$(git hash-object -w "$RUNNER_TEMP/topology.json")
          tree=$(printf '100644 blob %s\ttopology.json\n' "$blob" | git mktree)
          commit=$(git -c user.name=evcatalog -c user.email=evcatalog@example.com commit-tree -m "Save the broker's topology" "$tree")
          git push --quiet --force origin "$commit:refs/heads/evcatalog-topology"
      - name: Check against the broker
        env:
          EVCATALOG_BROKER_PASSWORD: ${{ secrets.EVCATALOG_BROKER_PASSWORD }}
        run: evcatalog check --broker "$BROKER" --format github
