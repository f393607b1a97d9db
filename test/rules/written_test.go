//go:build unix

package rules_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/rules"
)

const introduction = `<!-- Written by go test ./test/rules -update, from internal/rules and test/rules/testdata. -->
# Rules

Only a proven loss is an error by default, and a rule that lacks the evidence to judge stays quiet. One cause gives
one finding. [Adopting check](adopting.md) says how to change a severity, ignore a finding or choose conventions.

In the examples each ` + "`main.go`" + ` shows the body of a service's ` + "`main`, `ch`" + ` is an amqp091-go channel, ` + "`msg`" + ` a persistent
message and ` + "`work`" + ` does something with one. ` + "`definitions.json`" + ` is passed as ` +
	"`--definitions`, and `broker.json`" + ` is what ` + "`--broker`" + ` holds.
`

func TestReferenceIsUpToDate(t *testing.T) {
	const path = "../../docs/rules.md"
	var page strings.Builder
	page.WriteString(introduction + "\n| Rule | Default | Finds |\n|---|---|---|\n")
	for _, rule := range rules.All {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s |\n", rule.ID, rule.Severity, rule.Summary)
	}
	for _, group := range rules.Groups {
		fmt.Fprintf(&page, "\n## %s\n", group.Name)
		for _, rule := range group.Rules {
			e := readExample(t, rule.ID)
			fmt.Fprintf(&page, "\n### %s\n\n%s %s\n\n**Fix:** %s\n\n<details><summary>Example</summary>\n", rule.ID, rule.Summary, rule.Explanation, rule.Fix)
			for _, f := range e.archive.Files {
				if language := strings.TrimPrefix(filepath.Ext(f.Name), "."); filepath.Base(f.Name) == "main.go" {
					fmt.Fprintf(&page, "\n```go\n// %s\n%s```\n", f.Name, f.Data)
				} else if f.Name == "change" {
					fmt.Fprintf(&page, "\nThe change:\n\n```\n%s```\n", f.Data)
				} else if e.files[f.Name] != "" {
					fmt.Fprintf(&page, "\n`%s`:\n\n```%s\n%s```\n", f.Name, language, f.Data)
				}
			}
			fmt.Fprintf(&page, "\n```\n%s```\n\n</details>\n", e.output.Data)
		}
	}
	if *update {
		writeFile(t, path, []byte(page.String()))
	} else if known, err := os.ReadFile(path); string(known) != page.String() {
		t.Errorf("the rule reference is out of date (%v): run go test ./test/rules -update", err)
	}
}
