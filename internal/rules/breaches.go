package rules

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/rules/convention"
)

// breaches collects the ways in which one item breaks the conventions.
type breaches struct {
	what  string
	base  finding
	found []finding
}

func (b *breaches) add(aspect, breach, fix string) *finding {
	f := b.base
	f.Detail, f.Message, f.Fix, f.Involves = aspect, b.what+" "+breach, fix, slices.Clone(f.Involves)
	b.found = append(b.found, f)
	return &b.found[len(b.found)-1]
}

func (b *breaches) judgeCase(c convention.Conventions, name facts.Name) {
	if shape := name.Shape(); c.LowerCase && shape != strings.ToLower(shape) {
		b.add("case", "is not in lower case", "rename it")
	}
}

func (b *breaches) judgeName(templates []convention.Template, name facts.Name, context convention.Context) {
	if _, breach := convention.Judge(templates, name, context); breach != "" {
		b.add("name", breach, "rename it")
	}
}
