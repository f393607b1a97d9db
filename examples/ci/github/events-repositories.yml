# For one central repository: scans each of the others in a job of its own, then joins their facts.
name: Events of all repositories

on:
  schedule:
    - cron: "17 * * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: evcatalog-facts

jobs:
  scan:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        # Also list their services under expected-services: in this repository's evcatalog.yaml.
        repository: [acme/contracts, acme/orders, acme/shipping]
    steps:
      - uses: actions/checkout@v5
        with:
          repository: ${{ matrix.repository }}
          token: ${{ secrets.EVCATALOG_READ_TOKEN }}
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: acme/evcatalog/ci/install@v1.0.0
      - name: Download the contracts and the libraries
        env:
          GOPRIVATE: github.com/${{ github.repository_owner }}
          GIT_CONFIG_COUNT: 1
          GIT_CONFIG_KEY_0: url.https://x-access-token:${{ secrets.EVCATALOG_READ_TOKEN }}@github.com/.insteadOf
          GIT_CONFIG_VALUE_0: https://github.com/
        run: git ls-files go.mod '*/go.mod' | while read -r file; do go -C "$(dirname "$file")" mod download; done
      - name: Scan
        env:
          REPOSITORY: ${{ matrix.repository }}
        run: evcatalog scan -o "$RUNNER_TEMP/facts/$REPOSITORY.json"
      - uses: actions/upload-artifact@v4
        with:
          name: facts-${{ strategy.job-index }}
          path: ${{ runner.temp }}/facts

  # It runs only if every scan succeeded, so the saved facts are always complete.
  join:
    needs: scan
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      EVCATALOG_FACTS: facts
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - uses: acme/evcatalog/ci/install@v1.0.0
      - uses: actions/download-artifact@v5
        with:
          pattern: facts-*
          merge-multiple: true
          path: facts
      - name: Build the site
        run: evcatalog build -o "$RUNNER_TEMP/site"
      - uses: actions/upload-artifact@v4
        with:
          name: event-catalogue
          path: ${{ runner.temp }}/site
      - name: Save the facts for pull requests
        run: |
          git add --force facts
          commit=$(git -c user.name=evcatalog -c user.email=evcatalog@users.noreply.github.com commit-tree -m "Save the facts" "$(git write-tree --prefix=facts/)")
          git push --quiet --force origin "$commit:refs/heads/evcatalog-facts"
      - name: Check
        run: evcatalog check --format github
