package about

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/codeowners"
)

// maxCodeowners is GitHub's own limit, above which it ignores the file.
const maxCodeowners = 3 << 20

// ownerFiles holds each work tree's CODEOWNERS by its root.
type ownerFiles map[string]codeowners.File

// owners gives those of the program in a folder. With no repository, the scanned folder stands in for one.
func (files ownerFiles) owners(dir string, roots []string) []string {
	tree, found := checkout.Around(dir)
	if !found {
		tree.Root = holder(roots, dir)
	}
	if _, known := files[tree.Root]; !known {
		files[tree.Root] = readCodeowners(tree.Root)
	}
	return files[tree.Root].Owners(path.Join(tree.Path(".", dir), mainFile(dir)))
}

func readCodeowners(root string) codeowners.File {
	for _, place := range codeowners.Places {
		if file := follow(filepath.Join(root, place), []string{root}); file != "" {
			if text, whole := readStart(file, maxCodeowners); whole {
				return codeowners.Parse(text)
			}
			break
		}
	}
	return codeowners.File{}
}

// mainFile picks the file that stands for a folder, since patterns such as "*.go" and "mail/*" match only files.
func mainFile(dir string) string {
	entries, _ := os.ReadDir(dir)
	var sources []string
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".go") && !strings.HasSuffix(e.Name(), "_test.go") {
			sources = append(sources, e.Name())
		}
	}
	if sources == nil || slices.Contains(sources, "main.go") {
		return "main.go"
	}
	return sources[0]
}
