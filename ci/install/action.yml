name: Install evcatalog
description: Puts a release of evcatalog on the path.
inputs:
  version:
    description: The release's tag. The default is the one after @ in uses.
  releases:
    description: The address below which VERSION/FILE is a release's archive. The default is this action's own repository.
runs:
  using: composite
  steps:
    - shell: bash
      env:
        VERSION: ${{ inputs.version || github.action_ref }}
        RELEASES: ${{ inputs.releases }}
        REPOSITORY: ${{ github.action_repository }}
      run: |
        "$GITHUB_ACTION_PATH/../install.sh" "${RELEASES:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download}" "$VERSION" "$RUNNER_TEMP/evcatalog"
        echo "$RUNNER_TEMP/evcatalog" >> "$GITHUB_PATH"
