package php

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/syntax"
)

var (
	readonlyFirst = regexp.MustCompile(`\breadonly (public|protected|private)\b`)
	setVisibility = regexp.MustCompile(`\b((public|protected)\s+)?(public|protected|private)\(set\)`)
	enumStart     = regexp.MustCompile(`(?m)^\s*enum\s+\w+`)
	enumConstant  = regexp.MustCompile(`(?m)^[ \t]*(?:(?:final|public|protected|private)\s+)*const\s(?:[^;'"]|'[^']*'|"[^"]*")*;`)
)

// parse works around the grammar, which rejects constants in an enum: they are
// cut out, and parsed at the same lines and columns in a class.
func parse(text string) syntax.Tree {
	if strings.Contains(text, "readonly p") { // it also wants a parameter's visibility first
		text = readonlyFirst.ReplaceAllString(text, "$1 readonly")
	}
	if strings.Contains(text, "(set)") { // and has no asymmetric visibility for one
		text = setVisibility.ReplaceAllStringFunc(text, func(modifiers string) string {
			first := strings.TrimSuffix(strings.Fields(modifiers)[0], "(set)")
			return first + blank(modifiers[len(first):])
		})
	}
	tree := syntax.Parse(grammar, text)
	if len(tree.Rejections) == 0 {
		return tree
	}
	if strings.Contains(text, " |> ") || strings.Contains(text, "\t|> ") { // nor the pipe, for which a shift stands in
		return parse(strings.NewReplacer(" |> ", " << ", "\t|> ", "\t<< ").Replace(text))
	}
	if strings.Contains(text, "NAMESPACE") {
		// Nor a constant of that name, which keeps its length under another.
		if renamed := namespaceConstant.ReplaceAllString(text, "${1}NAMESPAC_"); renamed != text {
			return parse(renamed)
		}
	}
	start := enumStart.FindStringIndex(text)
	if start == nil {
		return tree
	}
	without, only := []byte(text), []byte(blank(text))
	for _, span := range enumConstant.FindAllStringIndex(text, -1) {
		if span[0] > start[1] {
			copy(without[span[0]:], only[span[0]:span[1]])
			copy(only[span[0]:], text[span[0]:span[1]])
		}
	}
	repaired := syntax.Parse(grammar, string(without))
	constants := syntax.Parse(grammar, "<?php class C {"+string(only)+"}")
	body := repaired.Root.Find("enum_declaration").Get("body")
	if body == nil || len(repaired.Rejections)+len(constants.Rejections) > 0 ||
		len(enumStart.FindAllStringIndex(text, 2)) > 1 || repaired.Root.Find("class_declaration") != nil {
		return tree
	}
	body.Children = append(body.Children, constants.Root.Find("class_declaration").Get("body").All()...)
	return repaired
}

// blank keeps only the line breaks and the length of a text.
func blank(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Repeat(" ", len(line))
	}
	return strings.Join(lines, "\n")
}

var namespaceConstant = regexp.MustCompile(`(const |::)NAMESPACE\b`)
