// Package codeowners reads the CODEOWNERS files of GitHub and GitLab.
package codeowners

import (
	"regexp"
	"slices"
	"strings"
)

// Places holds where a repository may keep the file, in the order that both hosts look.
var Places = []string{".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS"}

// File holds the rules by section. GitHub's files have only the unnamed one.
type File struct{ sections [][]rule }

type rule struct {
	pattern *regexp.Regexp
	owners  []string
	// excludes is GitLab's "!pattern", which no later rule of the section undoes.
	excludes bool
}

var (
	// heading matches "[Name]" and "^[Name][2] @default-owner".
	heading = regexp.MustCompile(`^\^?\[([^\]]+)\](?:\[\d+\])?(\s.*)?$`)
	entry   = regexp.MustCompile(`^((?:\\.|\S)+)(.*)$`)
	owner   = regexp.MustCompile(`^(@@?[\w./-]+|[^@\s]+@[\w.-]+)$`)
)

// Parse passes over the lines that it cannot read, as the hosts do.
func Parse(text string) File {
	f, index := File{make([][]rule, 1)}, map[string]int{}
	section, defaults := 0, []string(nil)
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if m := heading.FindStringSubmatch(line); m != nil {
			name := strings.ToLower(m[1])
			if index[name] == 0 {
				index[name], f.sections = len(f.sections), append(f.sections, nil)
			}
			section, defaults = index[name], ownersIn(m[2])
			continue
		}
		m := entry.FindStringSubmatch(line)
		glob, excludes := strings.CutPrefix(m[1], "!")
		r := rule{compile(glob, section > 0), ownersIn(m[2]), excludes}
		if r.owners == nil {
			r.owners = defaults
		}
		if r.pattern != nil {
			f.sections[section] = append(f.sections[section], r)
		}
	}
	return f
}

func ownersIn(text string) (owners []string) {
	text, _, _ = strings.Cut(text, "#")
	for word := range strings.FieldsSeq(text) {
		if owner.MatchString(word) {
			owners = append(owners, word)
		}
	}
	return owners
}

// Owners gives those of a file, by its slash path from the repository's root.
func (f File) Owners(path string) (all []string) {
	for _, rules := range f.sections {
		var owners []string
		for _, r := range rules {
			if !r.pattern.MatchString(path) {
				continue
			}
			if owners = r.owners; r.excludes {
				owners = nil
				break
			}
		}
		for _, name := range owners {
			if !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	return all
}
