package checkout

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

var objectName = regexp.MustCompile(`^[0-9a-f]{40,64}$`)

// Commit gives the commit that is checked out, or "" if that cannot be told.
func (c Checkout) Commit(ctx context.Context) string {
	return objectName.FindString(c.Ask(ctx, "rev-parse", "--verify", "--quiet", "HEAD"))
}

// FirstCommit gives the one that the history starts with, or "" in a shallow clone.
func (c Checkout) FirstCommit(ctx context.Context) string {
	if c.Shallow(ctx) {
		return ""
	}
	return objectName.FindString(c.Ask(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"))
}

// Remote gives the URL of origin, else of the first remote. It may hold credentials.
func (c Checkout) Remote(ctx context.Context) (first string) {
	for entry := range strings.SplitSeq(c.Ask(ctx, "config", "--local", "--includes", "--null", "--get-regexp", `^remote\..*\.url$`), "\x00") {
		key, url, _ := strings.Cut(entry, "\n")
		if key == "remote.origin.url" {
			return url
		}
		first = cmp.Or(first, url)
	}
	return first
}

// Git must be given only commands that read refs, objects or settings. One that looks at the index or
// at files, such as status, runs the repository's hooks and filters.
func (c Checkout) Git(ctx context.Context, args ...string) *exec.Cmd {
	// Naming the folder also serves a container, where another user owns it.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(c.Root, ".git"), "-c", "core.fsmonitor=false"}, args...)...)
	// Within a hook, these point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	// A partial clone would fetch a missing object, by a command that its settings name.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	return cmd
}

// Ask gives what a quick command prints, or "" if it fails.
func (c Checkout) Ask(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	output, err := c.Git(ctx, args...).Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// Shallow reports whether the clone lacks part of its history.
func (c Checkout) Shallow(ctx context.Context) bool {
	return c.Ask(ctx, "rev-parse", "--is-shallow-repository") == "true"
}
