# The site and the broker, beside the template for merge requests in ci/gitlab.yml.
# Include this file from .gitlab-ci.yml. The saved topology is kept in the project's package registry.

.evcatalog:
  image: golang:1.26
  needs: []
  variables:
    GIT_DEPTH: 0
    EVCATALOG_CONFINED: "true"
    EVCATALOG_DOWNLOAD: "true"
    TOPOLOGY_URL: $CI_API_V4_URL/projects/$CI_PROJECT_ID/packages/generic/evcatalog-topology/latest/topology.json
  before_script:
    - |
      work=$(mktemp -d)
      curl --silent --show-error --fail --location --output "$work/install.sh" "${EVCATALOG_RELEASES:?set this variable}/${EVCATALOG_VERSION:?set this variable}/install.sh"
      sh "$work/install.sh" "$EVCATALOG_RELEASES" "$EVCATALOG_VERSION" "$work/evcatalog"
      export PATH="$work/evcatalog:$PATH"

.evcatalog-saved-topology:
  script: &saved-topology |
    status=$(curl --silent --show-error --location --header "JOB-TOKEN: $CI_JOB_TOKEN" --output "$work/topology.json" --write-out '%{http_code}' "$TOPOLOGY_URL")
    case $status in
      200) export EVCATALOG_DEFINITIONS="$work/topology.json" ;;
      404) echo "No topology is saved yet, so only what the repository declares is read." ;;
      *) echo "The saved topology could not be fetched: HTTP $status"; exit 2 ;;
    esac

# Publishes the site whatever check finds. It maps the whole system, so only developers may download it.
events:site:
  extends: .evcatalog
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH && $CI_PIPELINE_SOURCE != "schedule"
  script:
    - *saved-topology
    - evcatalog build -o event-catalogue
    - evcatalog check --format gitlab > gl-code-quality-report.json || [ $? -eq 1 ]
    - evcatalog check
  artifacts:
    when: always
    access: developer
    paths: [event-catalogue]
    reports:
      codequality: gl-code-quality-report.json

# Saves the broker's topology for the other jobs, then checks the code against the broker.
# Set EVCATALOG_BROKER on the schedule alone, or the other jobs would read the broker too.
events:broker:
  extends: .evcatalog
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule" && $EVCATALOG_BROKER
  script:
    - evcatalog export --format definitions > "$work/topology.json"
    - |
      curl --silent --show-error --fail --header "JOB-TOKEN: $CI_JOB_TOKEN" --upload-file "$work/topology.json" "$TOPOLOGY_URL"
    - evcatalog check
