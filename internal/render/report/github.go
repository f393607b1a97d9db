package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var (
	githubLevels = map[catalog.Severity]string{catalog.Error: "error", catalog.Warning: "warning", catalog.Notice: "notice"}
	// The runner undoes exactly these, and for a command's data only the first three.
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// shownAnnotations is how many of one level GitHub shows for a step. It drops the rest without a word.
const shownAnnotations = 10

// GitHub prints each finding as a workflow command, which GitHub Actions shows
// as an annotation, then how much was verified.
func GitHub(w io.Writer, c *catalog.Catalog, locate Locator) error {
	total, written := map[catalog.Severity]int{}, map[catalog.Severity]int{}
	findings := slices.Clone(c.Findings)
	for _, f := range findings {
		total[f.Severity]++
	}
	slices.SortStableFunc(findings, func(a, b catalog.Finding) int {
		return cmp.Or(b.Severity.Weight()-a.Severity.Weight(), cmp.Compare(a.Concern, b.Concern))
	})
	for _, f := range findings {
		if written[f.Severity]++; written[f.Severity] == shownAnnotations && total[f.Severity] > shownAnnotations {
			fmt.Fprintf(w, "::%s title=evcatalog::GitHub shows no more of these here; the job's log has the other %d\n",
				githubLevels[f.Severity], total[f.Severity]-shownAnnotations+1)
		}
		properties := githubPlace(locate.place(f.At)) + "title=" + githubProperty.Replace(inert(f.Rule))
		data := githubData.Replace(strings.Join(locate.lines(f), "\n    "))
		if _, err := fmt.Fprintf(w, "::%s %s::%s\n", githubLevels[f.Severity], properties, data); err != nil {
			return err
		}
	}
	t := Terminal{Out: w}
	t.summary(c)
	return t.err
}

func githubPlace(at catalog.At) string {
	if at.IsZero() {
		return ""
	}
	place := "file=" + githubProperty.Replace(inert(at.File)) + ","
	if at.Line > 0 {
		place += fmt.Sprintf("line=%d,", at.Line)
	}
	if at.Column > 0 {
		place += fmt.Sprintf("col=%d,", at.Column)
	}
	return place
}
