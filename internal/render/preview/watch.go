package preview

import (
	"context"
	"fmt"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/codeowners"
)

// Watched holds paths of files and folders. One that does not exist is watched for appearing.
type Watched struct{ Code, Topology, Docs, Files []string }

// Within a folder only these count, so that a log or a binary beside them starts no build.
var (
	codeFile = regexp.MustCompile(`\.(go|php|java|py|[cm]?[jt]sx?)$|` +
		`\.(properties|ya?ml|json|toml|ini|env)(\.(dist|example|sample|template|local))?$|(?i:dockerfile)|` +
		`^(\.env.*|pom\.xml|build\.gradle.*|go\.mod|go\.work|CODEOWNERS|(?i:readme\.md))$`)
	topologyFile = regexp.MustCompile(`(?i)\.(json|facts|ya?ml|txt|csv|tsv|tf|tfvars)$`)
	docsFile     = regexp.MustCompile(`(?i)\.(md|markdown)$`)
	passedOver   = regexp.MustCompile(`^(\..*|node_modules|site-packages|__pycache__)$`)
)

// stamp changes whenever a watched file does.
func (w Watched) stamp() uint64 {
	digest := fnv.New64a()
	for _, group := range []struct {
		paths  []string
		counts *regexp.Regexp
	}{{w.Code, codeFile}, {w.Topology, topologyFile}, {w.Docs, docsFile}} {
		for _, path := range group.paths {
			stampTree(digest, path, group.counts)
		}
	}
	for _, path := range w.Files {
		stampFile(digest, path)
	}
	for _, dir := range w.Code {
		stampRepository(digest, dir)
		if tree, found := checkout.Around(dir); found {
			stampRepository(digest, tree.Root)
		}
	}
	return digest.Sum64()
}

func stampTree(digest io.Writer, root string, counts *regexp.Regexp) {
	stampFile(digest, root)
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			fmt.Fprintln(digest, err)
		case name == ".":
		case passedOver.MatchString(entry.Name()) && (entry.IsDir() || entry.Name() == ".git"):
			if entry.Name() == ".git" {
				stampRepository(digest, filepath.Join(root, filepath.Dir(name)))
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		case counts.MatchString(entry.Name()):
			stampFile(digest, filepath.Join(root, name))
		}
		return nil
	})
}

// stampRepository covers the owners, and the log that grows with each commit.
func stampRepository(digest io.Writer, root string) {
	for _, name := range append([]string{".git/logs/HEAD"}, codeowners.Places...) {
		stampFile(digest, filepath.Join(root, name))
	}
}

func stampFile(digest io.Writer, path string) {
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		fmt.Fprintln(digest, path, info.Size(), info.Mode(), info.ModTime().UnixNano())
	}
}

// awaitChange gives the next stamp, or the old one once ctx has ended.
func awaitChange(ctx context.Context, watched func() Watched, old uint64) uint64 {
	const shortestPause = 300 * time.Millisecond
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return old
		case <-time.After(pause):
		}
		start := time.Now()
		if stamp := watched().stamp(); stamp != old {
			return stamp
		}
		pause = max(shortestPause, 10*time.Since(start)) // a large tree must not keep a core busy
	}
}
