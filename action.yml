name: evcatalog
description: Fails a pull request that breaks a RabbitMQ flow, annotates it, and keeps one comment up to date.
inputs:
  folder:
    description: The folder to scan.
    default: .
  against:
    description: The base, as check --against takes it. The default is what the pull request or the push starts from.
  strict:
    description: Whether a new warning fails too.
    default: "false"
  comment:
    description: Whether to keep a comment on the pull request. That needs the permission to write pull requests.
    default: "true"
  token:
    description: The token that fetches the base and writes the comment.
    default: ${{ github.token }}
  version:
    description: The release's tag. The default is the one after @ in uses.
  releases:
    description: The address below which VERSION/FILE is a release's archive. The default is this action's own repository.
runs:
  using: composite
  # Nothing here needs a variable or a secret, since a fork's pull request gets neither.
  steps:
    - name: Install evcatalog
      shell: bash
      env:
        VERSION: ${{ inputs.version || github.action_ref }}
        RELEASES: ${{ inputs.releases }}
        REPOSITORY: ${{ github.action_repository }}
      run: |
        "$GITHUB_ACTION_PATH/ci/install.sh" "${RELEASES:-$GITHUB_SERVER_URL/$REPOSITORY/releases/download}" "$VERSION" "$RUNNER_TEMP/evcatalog"
        echo "$RUNNER_TEMP/evcatalog" >> "$GITHUB_PATH"
    - name: Fetch the base
      shell: bash
      env:
        AGAINST: ${{ inputs.against }}
        TOKEN: ${{ inputs.token }}
        BASE_SHA: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
      run: |
        base=${AGAINST:-$("$GITHUB_ACTION_PATH/ci/github-base.sh")}
        echo "$base" > "$RUNNER_TEMP/evcatalog/base"
    - name: Check
      shell: bash
      env:
        FOLDER: ${{ inputs.folder }}
        STRICT: ${{ inputs.strict }}
      run: |
        (cd "$FOLDER" && "$GITHUB_ACTION_PATH/ci/dependencies.sh")
        base=$(cat "$RUNNER_TEMP/evcatalog/base") comment=$RUNNER_TEMP/evcatalog/comment.md status=0
        rm -f "$comment"
        evcatalog check --confined --download ${base:+--against "$base"} --strict="$STRICT" --format github --comment "$comment" -- "$FOLDER" || status=$?
        if [ -f "$comment" ]; then cat "$comment" >> "$GITHUB_STEP_SUMMARY"; fi
        exit $status
    - name: Comment
      if: ${{ !cancelled() && inputs.comment == 'true' }}
      shell: bash
      env:
        EVCATALOG_COMMENT_TOKEN: ${{ inputs.token }}
        FOLDER: ${{ inputs.folder }}
      run: |
        if [ -f "$RUNNER_TEMP/evcatalog/comment.md" ]; then evcatalog comment --name "$FOLDER" "$RUNNER_TEMP/evcatalog/comment.md"; fi
