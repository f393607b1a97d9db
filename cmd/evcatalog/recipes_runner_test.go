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
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// runner runs the shell steps of the CI recipes as they are written. The repositories
// under host stand for https://git.test, and a local server has the releases and the API for comments.
type runner struct {
	*testing.T
	host, artifacts string
	env             map[string]string
	forge           *forgeMock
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

// checkout is as shallow as GitHub's, and for a pull request has the commit that merges it.
func (r runner) checkout(repository, ref string) string {
	if ref == "main" {
		return clone(repository, ref, ".")
	}
	return fmt.Sprintf(`cd %q && git checkout -q -B merged main &&
		git -c user.name=a -c user.email=a@example.com merge -q --no-ff -m Merge %q && git checkout -q main
		cd - && %s --depth 1`, filepath.Join(r.host, repository+".git"), ref, clone(repository, "merged", "."))
}

// composite runs the steps of one of our actions. It leaves in env what they add to the path.
func (r runner) composite(dir, workspace string, env, contexts map[string]string) (log string, failure error) {
	action := readRecipe[struct {
		Inputs map[string]struct{ Default string }
		Runs   githubJob
	}](r.T, filepath.Join("..", "..", "cmd", "evcatalog", dir, "action.yml"))
	for name, input := range action.Inputs {
		contexts["inputs."+name] = cmp.Or(contexts["inputs."+name], expand(input.Default, contexts))
	}
	env["GITHUB_ACTION_PATH"], _ = filepath.Abs(dir)
	env["GITHUB_PATH"], env["GITHUB_STEP_SUMMARY"] = filepath.Join(env["RUNNER_TEMP"], "path"), filepath.Join(r.artifacts, "summary.md")
	head, _ := r.shell(workspace, "git rev-parse HEAD", env)
	env["GITHUB_SHA"] = strings.TrimSpace(head)
	for _, step := range action.Runs.Steps {
		stepEnv := maps.Clone(env)
		for name, value := range step.Env {
			stepEnv[name] = expand(value, contexts)
		}
		if failure == nil || strings.Contains(step.If, "!cancelled()") {
			output, err := r.shell(workspace, step.Run, stepEnv)
			log, failure = log+output, cmp.Or(failure, err)
		}
		if added, err := os.ReadFile(env["GITHUB_PATH"]); err == nil {
			env["PATH"] = strings.TrimSpace(string(added)) + ":" + r.env["PATH"]
		}
	}
	return log, failure
}

// expand knows contexts, and the first of several that is set.
func expand(text string, contexts map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(found string) (value string) {
		for _, name := range strings.Fields(found) {
			value = cmp.Or(value, contexts[name])
		}
		return value
	})
}

type githubJob struct {
	Env      map[string]string
	Strategy struct{ Matrix struct{ Repository []string } }
	Steps    []struct {
		Uses, Run, If   string
		With, Env       map[string]string
		ContinueOnError bool `yaml:"continue-on-error"`
	}
}

var expression = regexp.MustCompile(`\$\{\{ .*? \}\}`)

// github runs a job of a repository's workflow at a branch, and does the work of the actions that it uses.
func (r runner) github(job githubJob, repository, ref string, contexts map[string]string) (log string, err error) {
	env, workspace := r.machine()
	contexts["runner.temp"], contexts["github.workspace"] = env["RUNNER_TEMP"], workspace
	contexts["github.action_ref"], contexts["github.action_repository"] = "v1.0.0", "acme/evcatalog"
	expand := func(text string) string { return expand(text, contexts) }
	for _, step := range job.Steps {
		script, stepEnv := step.Run, maps.Clone(env)
		for _, given := range []map[string]string{job.Env, step.Env} {
			for name, value := range given {
				stepEnv[name] = expand(value)
			}
		}
		switch action, _, _ := strings.Cut(step.Uses, "@"); {
		case action == "actions/setup-go":
			continue
		case strings.HasPrefix(action, "acme/evcatalog"):
			output, err := r.composite(filepath.Join("../..", strings.TrimPrefix(action, "acme/evcatalog")), workspace, stepEnv, contexts)
			if log += output; err != nil {
				return log, err
			}
			env["PATH"] = stepEnv["PATH"]
			continue
		case action == "actions/checkout" && step.With["repository"] != "":
			script = clone(expand(step.With["repository"]), cmp.Or(step.With["ref"], "main"), cmp.Or(step.With["path"], "."))
		case action == "actions/checkout":
			script = r.checkout(repository, ref)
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
	script = slices.Concat(script, extended.BeforeScript, job.Script)
	return r.shell(workspace, strings.Join(script, "\n"), env)
}
