package source

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

// Changes says how a tree differs from the one that was scanned before it. With nil, nothing is known to be the same.
type Changes struct {
	// files is sorted, and has paths as they appear in results.
	files   []string
	folders map[string]bool
	// settings is set where a file has changed that may give any program its values.
	settings bool
}

// holdsNoSettings matches source code, prose, and what only says which code is used.
var holdsNoSettings = regexp.MustCompile(`(?i)\.(go|php|java|kt|[cm]?[jt]sx?|py|proto|c|h|cpp|cs|rb|rs|md|rst|html|s?css|vue|twig|lock)$` +
	`|(^|/)(go\.(mod|sum|work|work\.sum)|package-lock\.json|pnpm-lock\.yaml|\.gitignore|LICENSE|CODEOWNERS)$`)

// ChangesOf takes the absolute paths of the files that differ.
func (t *Tree) ChangesOf(paths []string) *Changes {
	c := &Changes{folders: map[string]bool{}}
	for _, changed := range paths {
		file := t.Relative(changed)
		c.files, c.folders[path.Dir(file)] = append(c.files, file), true
		c.settings = c.settings || !holdsNoSettings.MatchString(file)
	}
	slices.Sort(c.files)
	return c
}

// SameSettings reports whether every file that can give a name its value is as it was.
func (c *Changes) SameSettings() bool { return c != nil && !c.settings }

// SameFolder reports whether the files that lie directly in a folder are as they were.
func (c *Changes) SameFolder(dir string) bool { return c != nil && !c.folders[dir] }

// SameBelow reports whether all the files in and below a folder are as they were.
func (c *Changes) SameBelow(dir string) bool {
	if c == nil || dir == "." {
		return c != nil && len(c.files) == 0
	}
	next, _ := slices.BinarySearch(c.files, dir+"/")
	return next == len(c.files) || !strings.HasPrefix(c.files[next], dir+"/")
}
