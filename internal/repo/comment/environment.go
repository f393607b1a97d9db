package comment

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// TokenVariable holds the token.
const TokenVariable = "EVCATALOG_COMMENT_TOKEN"

// Find gives the thread of the pull request that a CI job runs for. Its error says why there is none.
func Find() (t Thread, err error) {
	if t.api = os.Getenv("GITHUB_API_URL"); t.api != "" {
		var event struct {
			PullRequest struct{ Number int } `json:"pull_request"`
		}
		text, _ := os.ReadFile(os.Getenv("GITHUB_EVENT_PATH"))
		if json.Unmarshal(text, &event) == nil && event.PullRequest.Number > 0 {
			issues := "/repos/" + os.Getenv("GITHUB_REPOSITORY") + "/issues/"
			t.list, t.one, t.edit = issues+strconv.Itoa(event.PullRequest.Number)+"/comments", issues+"comments/", http.MethodPatch
		}
	} else {
		// A branch's pipeline has a list such as "group/project!12,group/project!13".
		first, _, _ := strings.Cut(os.Getenv("CI_OPEN_MERGE_REQUESTS"), ",")
		project, number, _ := strings.Cut(first, "!")
		project, number = cmp.Or(os.Getenv("CI_MERGE_REQUEST_PROJECT_ID"), project), cmp.Or(os.Getenv("CI_MERGE_REQUEST_IID"), number)
		if t.api = os.Getenv("CI_API_V4_URL"); t.api != "" && number != "" {
			t.list = "/projects/" + url.PathEscape(project) + "/merge_requests/" + url.PathEscape(number) + "/notes"
			t.one, t.edit = t.list+"/", http.MethodPut
		}
	}
	if t.token = strings.TrimSpace(os.Getenv(TokenVariable)); t.list == "" {
		return t, errors.New("this is no GitHub or GitLab job for a pull request")
	} else if t.token == "" {
		return t, errors.New(TokenVariable + " is not set")
	}
	return t, nil
}
