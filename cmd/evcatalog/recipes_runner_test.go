//go:build unix

package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// runner runs the shell steps of the CI recipes as they are written. The repositories
// under host stand for https://git.test, and evcatalog is on the path already.
type runner struct {
	*testing.T
	host, artifacts string
	env             map[string]string
}

func readRecipe[T any](t *testing.T, name string) (recipe T) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("../../examples/ci", name))
	if err = cmp.Or(err, yaml.Unmarshal(text, &recipe)); err != nil {
		t.Fatal(err)
	}
	return recipe
}

// machine gives what one job starts with: a home, a module cache and a folder, all empty.
func (r runner) machine() (env map[string]string, workspace string) {
	env, home := maps.Clone(r.env), r.TempDir()
	writeFiles(r.T, home, map[string]string{".gitconfig": fmt.Sprintf("[url \"file://%s/\"]\ninsteadOf = https://git.test/\n", r.host)})
	env["HOME"], env["GOMODCACHE"], env["RUNNER_TEMP"], env["TMPDIR"] = home, filepath.Join(home, "modules"), r.TempDir(), r.TempDir()
	return env, r.TempDir()
}

func (r runner) shell(dir, script string, env map[string]string) (string, error) {
	cmd := exec.Command("bash", "-eo", "pipefail", "-c", script)
	cmd.Dir, cmd.Env = dir, os.Environ()
	for name, value := range env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func clone(repository, ref, dir string) string {
	return fmt.Sprintf("git clone --quiet --branch %q https://git.test/%s.git %q", ref, repository, dir)
}

func installs(script string) bool { return strings.Contains(script, "install ./cmd/evcatalog") }

type githubJob struct {
	Env      map[string]string
	Strategy struct{ Matrix struct{ Repository []string } }
	Steps    []struct {
		Uses, Run       string
		With, Env       map[string]string
		ContinueOnError bool `yaml:"continue-on-error"`
	}
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// github runs a job of a repository's workflow at a branch, and does the work of the actions that it uses.
func (r runner) github(job githubJob, repository, ref string, contexts map[string]string) (log string, err error) {
	env, workspace := r.machine()
	contexts["runner.temp"], contexts["github.workspace"] = env["RUNNER_TEMP"], workspace
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(found string) string { return contexts[strings.Fields(found)[1]] })
	}
	for _, step := range job.Steps {
		script, stepEnv := step.Run, maps.Clone(env)
		for _, given := range []map[string]string{job.Env, step.Env} {
			for name, value := range given {
				stepEnv[name] = expand(value)
			}
		}
		switch action, _, _ := strings.Cut(step.Uses, "@"); {
		case installs(script), action == "actions/setup-go":
			continue
		case action == "actions/checkout" && step.With["repository"] != "":
			script = clone(expand(step.With["repository"]), cmp.Or(step.With["ref"], "main"), cmp.Or(step.With["path"], "."))
		case action == "actions/checkout":
			script = clone(repository, ref, ".")
		case action == "actions/upload-artifact":
			script = fmt.Sprintf("cp -R %q %q", expand(step.With["path"]), filepath.Join(r.artifacts, expand(step.With["name"])))
		case action == "actions/download-artifact":
			script = fmt.Sprintf("mkdir %q && cp -R %q/%s/. %[1]q", step.With["path"], r.artifacts, step.With["pattern"])
		case action != "":
			r.Fatalf("the test does not know the action %s", action)
		}
		output, err := r.shell(workspace, script, stepEnv)
		if log += output; err != nil && !step.ContinueOnError {
			return log, err
		}
	}
	return log, nil
}

type gitlabJob struct {
	Variables    map[string]string
	BeforeScript []string `yaml:"before_script"`
	Script       []string
	Parallel     struct{ Matrix []map[string][]string }
	Artifacts    struct{ Paths []string }
}

// gitlab runs a job in one shell, between taking the artifacts of earlier jobs and leaving its own.
func (r runner) gitlab(extended, job gitlabJob, repository, ref string, variables map[string]string) (string, error) {
	env, workspace := r.machine()
	maps.Copy(env, variables)
	env["CI_PROJECT_DIR"], env["CI_SERVER_URL"], env["CI_SERVER_HOST"] = workspace, "https://git.test", "git.test"
	for name, value := range extended.Variables {
		env[name] = os.Expand(value, func(name string) string { return env[name] })
	}
	script := []string{clone(repository, ref, ".")}
	if len(job.Artifacts.Paths) > 0 {
		script = append(script, fmt.Sprintf(`cp -R %q/. .; trap 'cd "$CI_PROJECT_DIR" && cp -R %s %[1]q' EXIT`,
			r.artifacts, strings.Join(job.Artifacts.Paths, " ")))
	}
	for _, step := range append(extended.BeforeScript, job.Script...) {
		if !installs(step) {
			script = append(script, step)
		}
	}
	return r.shell(workspace, strings.Join(script, "\n"), env)
}
