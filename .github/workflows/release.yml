# Publishes the archives for a tag. Zig builds those for Linux and Windows; macOS needs Apple's libraries, and so a Mac.
name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, platforms: linux/amd64 linux/arm64 windows/amd64 }
          - { os: macos-latest, platforms: darwin/amd64 darwin/arm64 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - if: runner.os == 'Linux'
        run: |
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/zig" --override-channels --channel conda-forge 'zig=0.15'
          echo "$RUNNER_TEMP/zig/bin" >> "$GITHUB_PATH"
      - run: make dist VERSION="$GITHUB_REF_NAME" PLATFORMS="$PLATFORMS"
        env:
          PLATFORMS: ${{ matrix.platforms }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
      - run: |
          cat ./*/*_checksums.txt > "evcatalog_${GITHUB_REF_NAME}_checksums.txt"
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" ./*_checksums.txt ./*/*.tar.gz ./*/*.zip ubuntu-latest/install.sh
        env:
          GH_TOKEN: ${{ github.token }}
