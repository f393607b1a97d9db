package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

var (
	githubLevels = map[catalog.Severity]string{catalog.Error: "error", catalog.Warning: "warning", catalog.Notice: "notice"}
	// The runner undoes exactly these, and for a command's data only the first three.
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// GitHub prints each finding as a workflow command, which GitHub Actions shows
// as an annotation, then how much was verified.
func GitHub(w io.Writer, c *catalog.Catalog, locate Locator) error {
	for _, f := range c.Findings {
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
