// Package revision writes a git revision to a temporary folder, so that it can be
// scanned as the work tree is. It changes neither the work tree nor the index.
package revision

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"github.com/evcatalog/evcatalog/internal/repo/checkout"
)

// Revision is a commit of a work tree's repository.
type Revision struct {
	checkout.Checkout
	Commit string
}

const (
	orCatalogue = "or name a catalog.json that export has written"
	deepen      = `run "git fetch --unshallow", or set fetch-depth: 0 on GitHub and GIT_DEPTH: 0 on GitLab`
)

// Resolve finds a revision in the repository around a folder. "A...B" is where the two parted, as in git diff, and B defaults to HEAD.
func Resolve(ctx context.Context, dir, name string) (Revision, error) {
	tree, found := checkout.Around(dir)
	if !found {
		return Revision{}, fmt.Errorf("there is no file %s, and %s is in no git repository: run this in a clone, %s", name, dir, orCatalogue)
	}
	if _, err := exec.LookPath("git"); err != nil {
		return Revision{}, errors.New("there is no git command on the PATH, and it is needed to read a revision: install git, " + orCatalogue)
	}
	left, right, parted := strings.Cut(name, "...")
	base, err := commitOf(ctx, tree, left)
	if err != nil || !parted {
		return Revision{tree, base}, err
	}
	other, err := commitOf(ctx, tree, right)
	if err != nil {
		return Revision{}, err
	}
	switch base = tree.Ask(ctx, "merge-base", base, other); {
	case base != "":
		return Revision{tree, base}, nil
	case tree.Shallow(ctx):
		return Revision{}, fmt.Errorf("this clone is shallow, and does not reach back to where %s parted: %s", name, deepen)
	}
	return Revision{}, fmt.Errorf("the two sides of %s have no commit in common: name one revision", name)
}

func commitOf(ctx context.Context, tree checkout.Checkout, name string) (string, error) {
	if name == "" {
		name = "HEAD"
	}
	switch commit := tree.Ask(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); {
	case commit != "" && !strings.HasPrefix(commit, "^"):
		return commit, nil
	case tree.Shallow(ctx):
		return "", fmt.Errorf("this clone is shallow, and lacks the revision %q: fetch it, or %s", name, deepen)
	}
	return "", fmt.Errorf("%q is neither a file nor a revision of this repository: fetch it, name one that it has, such as origin/main, %s", name, orCatalogue)
}
