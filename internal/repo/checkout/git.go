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
	return objectName.FindString(c.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD"))
}

// FirstCommit gives the one that the history starts with, or "" in a shallow clone.
func (c Checkout) FirstCommit(ctx context.Context) string {
	if c.git(ctx, "rev-parse", "--is-shallow-repository") != "false" {
		return ""
	}
	return objectName.FindString(c.git(ctx, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--"))
}

// Remote gives the URL of origin, else of the first remote. It may hold credentials.
func (c Checkout) Remote(ctx context.Context) (first string) {
	for entry := range strings.SplitSeq(c.git(ctx, "config", "--local", "--includes", "--null", "--get-regexp", `^remote\..*\.url$`), "\x00") {
		key, url, _ := strings.Cut(entry, "\n")
		if key == "remote.origin.url" {
			return url
		}
		first = cmp.Or(first, url)
	}
	return first
}

// git must be given only commands that read refs, commits or settings. One that looks at the index or
// at files, such as status, runs the repository's hooks, filters and file monitor.
func (c Checkout) git(ctx context.Context, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	// Naming the folder also serves a container, where another user owns it.
	cmd := exec.CommandContext(ctx, "git", append([]string{"--git-dir", filepath.Join(c.Root, ".git")}, args...)...)
	// Within a hook, these point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "GIT_") })
	// A partial clone would fetch a missing commit, by a command that its settings name.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none")
	output, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}
