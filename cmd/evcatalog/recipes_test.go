//go:build unix

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"go.yaml.in/yaml/v4"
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
	shipping := filepath.Join(host, "acme/shipping.git")
	for branch, source := range map[string]string{"tidy": consumes + "\n// The end.\n",
		"gap": strings.Replace(consumes, "== contracts.Placed", `== "order.held"`, 1)} {
		git(t, shipping, "checkout", "--quiet", "-b", branch, "main")
		writeFiles(t, shipping, map[string]string{"cmd/worker/main.go": source})
		git(t, shipping, "commit", "--quiet", "--all", "--message", "Change the worker")
	}
	git(t, shipping, "checkout", "--quiet", "main")
	forge := newForge(t)
	env := forge.environment(t)
	maps.Copy(env, map[string]string{"GOPROXY": "file://" + proxy, "GOSUMDB": "off", "GOFLAGS": "-modcacherw", "GOCACHE": t.TempDir()})
	return runner{t, host, t.TempDir(), env, forge}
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

// keepsOneComment takes a job that runs for a branch of shipping. Only the contracts, which it has to download, show the gap.
func (r runner) keepsOneComment(job func(branch, token string) (string, error)) {
	for _, step := range []struct {
		branch, token, inLog, inComment string
	}{
		{"tidy", writingToken, "", ""},
		{"gap", readingToken, "usual for a fork", ""},
		{"gap", writingToken, "has no handler", "❌"},
		{"tidy", writingToken, "up to date", "✅"},
	} {
		log, err := job(step.branch, step.token)
		comments := r.forge.ours()
		if (err != nil) != (step.branch == "gap") || !strings.Contains(log, step.inLog) || strings.Contains(log, step.token) {
			r.Fatalf("%+v: %v\n%s", step, err, log)
		}
		if len(comments) != min(len(step.inComment), 1) || !strings.Contains(strings.Join(comments, ""), step.inComment) {
			r.Fatalf("%+v: the comments are %q", step, comments)
		}
	}
}

func TestTheGitHubAction(t *testing.T) {
	r, check := company(t), readRecipe[struct{ Jobs map[string]githubJob }](t, "github/events-pull-request.yml").Jobs["check"]
	job := func(branch, token string) (string, error) {
		return r.github(check, "acme/shipping", branch, map[string]string{"github.token": token})
	}
	r.keepsOneComment(job)

	r.env["GOPROXY"] = "off"
	if log, err := job("gap", writingToken); err == nil || !strings.Contains(log, "could not be downloaded") {
		t.Errorf("without its contracts, the gap must not pass: %v\n%s", err, log)
	}
	r.forge.files["evcatalog_v1.0.0_"+runtime.GOOS+"_"+runtime.GOARCH+".tar.gz"] = []byte("swapped")
	if log, err := job("tidy", writingToken); err == nil || !strings.Contains(log, "does not have the digest") {
		t.Errorf("a changed archive must not be installed: %v\n%s", err, log)
	}
}

func TestTheGitLabTemplate(t *testing.T) {
	r := company(t)
	text, _ := os.ReadFile("../../ci/gitlab.yml")
	header, body, _ := strings.Cut(string(text), "\n---\n")
	var spec struct {
		Spec struct {
			Inputs map[string]struct{ Default string }
		}
	}
	err := yaml.Unmarshal([]byte(header), &spec)
	given := map[string]string{"version": "v1.0.0", "releases": r.env["EVCATALOG_RELEASES"]}
	for name, input := range spec.Spec.Inputs {
		body = strings.ReplaceAll(body, "$[[ inputs."+name+" ]]", cmp.Or(given[name], input.Default))
	}
	var jobs map[string]gitlabJob
	if err = cmp.Or(err, yaml.Unmarshal([]byte(body), &jobs)); err != nil {
		t.Fatal(err)
	}
	job := jobs["evcatalog ."]
	job.Artifacts.Paths, r.env["GITHUB_API_URL"] = nil, ""
	delete(job.Variables, "GOPRIVATE")
	r.keepsOneComment(func(branch, token string) (string, error) {
		return r.gitlab(job, job, "acme/shipping", branch, map[string]string{
			"CI_API_V4_URL": r.forge.URL + "/api/v4", "CI_DEFAULT_BRANCH": "main", "CI_OPEN_MERGE_REQUESTS": "acme/shipping!5",
			"EVCATALOG_COMMENT_TOKEN": token,
		})
	})
}
