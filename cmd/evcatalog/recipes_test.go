//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

const (
	keysFile     = "package contracts\n\nconst Exchange = \"events\"\nconst Placed = \"order.placed\"\n"
	serviceStart = "package main\n\nimport (\n\t\"example.com/contracts\"\n" +
		"\tamqp \"github.com/rabbitmq/amqp091-go\"\n)\n\nvar ch *amqp.Channel\n\nfunc main() {\n"
	publishes = serviceStart + "\tch.Publish(contracts.Exchange, contracts.Placed, false, false, amqp.Publishing{})\n}\n"
	consumes  = serviceStart + `	ch.QueueBind("shipping", "order.*", contracts.Exchange, false, nil)
	deliveries, _ := ch.Consume("shipping", "", false, false, false, false, nil)
	for d := range deliveries {
		if d.RoutingKey == contracts.Placed {
			ch.Publish("", "labels", false, false, amqp.Publishing{Body: d.Body})
		}
	}
}
`
)

// company makes the repositories that the recipes name, and a module proxy that serves the contracts.
// Those have two pull requests: the branches harmless and gap.
func company(t *testing.T) runner {
	host, proxy := t.TempDir(), t.TempDir()
	const requires = "\n\ngo 1.22\n\nrequire example.com/contracts v1.0.0\n"
	for name, files := range map[string]map[string]string{
		"contracts": {"go.mod": "module example.com/contracts\n", "keys.go": keysFile},
		"orders":    {"go.mod": "module example.com/orders" + requires, "cmd/worker/main.go": publishes},
		"shipping":  {"go.mod": "module example.com/shipping" + requires, "cmd/worker/main.go": consumes},
		"catalogue": {"evcatalog.yaml": "expected-services: [orders-worker, shipping-worker]\n"},
	} {
		writeFiles(t, filepath.Join(host, "acme", name+".git"), files)
		commitAll(t, filepath.Join(host, "acme", name+".git"), "")
	}
	contracts := filepath.Join(host, "acme/contracts.git")
	var archive bytes.Buffer
	if err := zip.CreateFromDir(&archive, module.Version{Path: "example.com/contracts", Version: "v1.0.0"}, contracts); err != nil {
		t.Fatal(err)
	}
	writeFiles(t, filepath.Join(proxy, "example.com/contracts/@v"), map[string]string{
		"v1.0.0.zip": archive.String(), "v1.0.0.mod": "module example.com/contracts\n", "v1.0.0.info": `{"Version": "v1.0.0"}`,
	})
	for branch, key := range map[string]string{"harmless": "invoice.sent", "gap": "order.refunded"} {
		git(t, contracts, "checkout", "--quiet", "-b", branch, "main")
		writeFiles(t, contracts, map[string]string{"keys.go": keysFile + fmt.Sprintf("const Added = %q\n", key)})
		git(t, contracts, "commit", "--quiet", "--all", "--message", "Add a key")
	}
	git(t, contracts, "checkout", "--quiet", "main")
	return runner{t, host, t.TempDir(), map[string]string{"GOPROXY": "file://" + proxy, "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOCACHE": t.TempDir()}}
}

func (r runner) passes(log string, err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v\n%s", err, log)
	}
}

func (r runner) failsForTheGap(log string, err error) {
	r.Helper()
	if err == nil || !strings.Contains(log, `shipping-worker receives "order.refunded" but has no handler`) {
		r.Errorf("the pull request should fail for its gap: %v\n%s", err, log)
	}
	if _, err := os.Stat(filepath.Join(r.artifacts, "event-catalogue/catalog.json")); err != nil {
		r.Errorf("the site was not published: %v", err)
	}
}

func TestGitHubRecipeForManyRepositories(t *testing.T) {
	type workflow struct{ Jobs map[string]githubJob }
	r, central := company(t), readRecipe[workflow](t, "github/events-repositories.yml").Jobs
	for i, name := range central["scan"].Strategy.Matrix.Repository {
		r.passes(r.github(central["scan"], "acme/catalogue", "main", map[string]string{"matrix.repository": name, "strategy.job-index": fmt.Sprint(i)}))
	}
	r.passes(r.github(central["join"], "acme/catalogue", "main", map[string]string{}))
	check := readRecipe[workflow](t, "github/events-repositories-pull-request.yml").Jobs["check"]
	variables := map[string]string{"vars.EVCATALOG_FACTS_REPOSITORY": "acme/catalogue"}
	r.passes(r.github(check, "acme/contracts", "harmless", variables))
	r.failsForTheGap(r.github(check, "acme/contracts", "gap", variables))
}

func TestGitLabRecipeForManyRepositories(t *testing.T) {
	var stored atomic.Pointer[[]byte]
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if body, _ := io.ReadAll(request.Body); request.Method == http.MethodPut {
			stored.Store(&body)
		} else {
			_, _ = w.Write(*stored.Load())
		}
	}))
	defer registry.Close()
	r, jobs := company(t), readRecipe[map[string]gitlabJob](t, "gitlab/events-repositories.gitlab-ci.yml")
	shared, check := jobs[".evcatalog-repositories"], jobs["events:merge-request-across-repositories"]
	variables := map[string]string{"CI_API_V4_URL": registry.URL, "EVCATALOG_FACTS_PROJECT_ID": "1", "CI_MERGE_REQUEST_DIFF_BASE_SHA": "origin/main"}
	for _, variables["REPOSITORY"] = range jobs["events:scan"].Parallel.Matrix[0]["REPOSITORY"] {
		r.passes(r.gitlab(shared, jobs["events:scan"], "acme/catalogue", "main", variables))
	}
	r.passes(r.gitlab(shared, jobs["events:join"], "acme/catalogue", "main", variables))
	r.passes(r.gitlab(shared, check, "acme/contracts", "harmless", variables))
	r.failsForTheGap(r.gitlab(shared, check, "acme/contracts", "gap", variables))
}
