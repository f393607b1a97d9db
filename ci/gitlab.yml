# Fails a merge request that breaks a RabbitMQ flow, reports to Code Quality, and keeps one comment up to date.
spec:
  inputs:
    version:
      description: The release's tag.
    releases:
      description: The address below which VERSION/FILE is a release's archive.
    folder:
      description: The folder to scan.
      default: .
    strict:
      description: Whether a new warning fails too.
      type: boolean
      default: false
    stage:
      description: Every pipeline has .post, but GitLab starts none that has jobs only there. Name another stage if this is the only job.
      default: .post
    image:
      description: It needs git and curl, and Go to read Go.
      default: golang:1.26
---
"evcatalog $[[ inputs.folder ]]":
  stage: $[[ inputs.stage ]]
  image: $[[ inputs.image ]]
  needs: []
  # It joins whichever kind of pipeline the project runs for a change.
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH && $CI_COMMIT_BRANCH != $CI_DEFAULT_BRANCH
  variables:
    GIT_DEPTH: 0
    GOPRIVATE: $CI_SERVER_HOST
    RELEASES: $[[ inputs.releases ]]
    VERSION: $[[ inputs.version ]]
    FOLDER: $[[ inputs.folder ]]
  script:
    - |
      work=$(mktemp -d)
      # The job's token reads private modules and releases on this server, and goes to no other.
      echo "machine $CI_SERVER_HOST login gitlab-ci-token password $CI_JOB_TOKEN" >> ~/.netrc
      curl --silent --show-error --fail --location --netrc --output "$work/install.sh" "$RELEASES/$VERSION/install.sh"
      sh "$work/install.sh" "$RELEASES" "$VERSION" "$work"
      export PATH="$work:$PATH"
    - |
      base=${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-${CI_MERGE_REQUEST_DIFF_BASE_SHA:-}}
      if [ -z "$base" ]; then
        git fetch --quiet --no-tags origin "$CI_DEFAULT_BRANCH"
        base=FETCH_HEAD...
      fi
    - (cd "$FOLDER" && sh "$work/ci/dependencies.sh")
    - |
      status=0
      evcatalog check --confined --download --against "$base" --strict=$[[ inputs.strict ]] --format gitlab --comment event-changes.md -- "$FOLDER" \
        > gl-code-quality-report.json || status=$?
      if [ -f event-changes.md ]; then
        cat event-changes.md
        evcatalog comment --name "$FOLDER" event-changes.md
      fi
      exit $status
  artifacts:
    when: always
    paths: [event-changes.md]
    reports:
      codequality: gl-code-quality-report.json
