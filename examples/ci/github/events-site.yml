# Publishes the site, then checks, so that a finding never holds back the page that explains it.
name: Event catalogue

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read
  # Only the upload to code scanning needs these two.
  actions: read
  security-events: write

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: acme/evcatalog/ci/install@v1.0.0
      - name: Take the saved topology
        run: |
          if git show origin/evcatalog-topology:topology.json > "$RUNNER_TEMP/topology.json"; then
            echo "EVCATALOG_DEFINITIONS=$RUNNER_TEMP/topology.json" >> "$GITHUB_ENV"
          else
            echo "::notice::No topology is saved yet, so only what the repository declares is read."
          fi
      - name: Build the site
        run: evcatalog build -o "$RUNNER_TEMP/site"
      # The site maps the whole system. An artifact is for those who can read the repository.
      - uses: actions/upload-artifact@v4
        with:
          name: event-catalogue
          path: ${{ runner.temp }}/site
      - name: Write SARIF
        if: vars.EVCATALOG_CODE_SCANNING == 'true'
        # Exit 2 stops here: an upload with no results would close every alert.
        run: evcatalog check --format sarif > "$RUNNER_TEMP/evcatalog.sarif" || [ $? -eq 1 ]
      - uses: github/codeql-action/upload-sarif@v4
        if: vars.EVCATALOG_CODE_SCANNING == 'true'
        with:
          sarif_file: ${{ runner.temp }}/evcatalog.sarif
          category: evcatalog
      - name: Check
        run: evcatalog check --format github
