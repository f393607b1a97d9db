# Include this file in one central project and in each of the others. The facts are kept in the central
# one's package registry, so every project must allow the job tokens of those that read it.

.evcatalog-repositories:
  image: golang:1.26
  variables:
    GIT_DEPTH: 0
    EVCATALOG_CONFINED: "true"
    GOPRIVATE: $CI_SERVER_HOST
    FACTS_URL: $CI_API_V4_URL/projects/$EVCATALOG_FACTS_PROJECT_ID/packages/generic/evcatalog-facts/latest/facts.tar.gz
  before_script:
    - |
      work=$(mktemp -d)
      echo "machine $CI_SERVER_HOST login gitlab-ci-token password $CI_JOB_TOKEN" > ~/.netrc
      download() { git ls-files go.mod '*/go.mod' | while read -r file; do go -C "$(dirname "$file")" mod download; done; }
    - |
      curl --silent --show-error --fail --location --output "$work/install.sh" "${EVCATALOG_RELEASES:?set this variable}/${EVCATALOG_VERSION:?set this variable}/install.sh"
      sh "$work/install.sh" "$EVCATALOG_RELEASES" "$EVCATALOG_VERSION" "$work/evcatalog"
      export PATH="$work/evcatalog:$PATH"

events:scan:
  extends: .evcatalog-repositories
  needs: []
  rules:
    - if: $CI_PROJECT_ID == $EVCATALOG_FACTS_PROJECT_ID && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  parallel:
    matrix:
      # Also list their services under expected-services: in the central project's evcatalog.yaml.
      - REPOSITORY: [acme/contracts, acme/orders, acme/shipping]
  script:
    - git clone --quiet --depth 1 "$CI_SERVER_URL/$REPOSITORY.git" "$work/source"
    - cd "$work/source"
    - download
    - evcatalog scan -o "$CI_PROJECT_DIR/facts/$REPOSITORY.json"
  artifacts:
    access: developer
    paths: [facts]

# It runs only if every scan succeeded, so the saved facts are always complete.
events:join:
  extends: .evcatalog-repositories
  needs: ["events:scan"]
  rules:
    - if: $CI_PROJECT_ID == $EVCATALOG_FACTS_PROJECT_ID && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - evcatalog build --facts facts -o event-catalogue
    - tar -czf "$work/facts.tar.gz" facts
    - |
      curl --silent --show-error --fail --header "JOB-TOKEN: $CI_JOB_TOKEN" --upload-file "$work/facts.tar.gz" "$FACTS_URL"
    - evcatalog check --facts facts
  artifacts:
    when: always
    access: developer
    paths: [event-catalogue]

# Fails a merge request for a fault that it causes in any repository.
events:merge-request-across-repositories:
  extends: .evcatalog-repositories
  needs: []
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event" && $CI_PROJECT_ID != $EVCATALOG_FACTS_PROJECT_ID
  script:
    - |
      curl --silent --show-error --fail --location --header "JOB-TOKEN: $CI_JOB_TOKEN" --output "$work/facts.tar.gz" "$FACTS_URL"
      tar -xzf "$work/facts.tar.gz" -C "$work"
      export EVCATALOG_FACTS="$work/facts"
    - evcatalog check --download --against "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
