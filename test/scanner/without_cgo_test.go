//go:build !cgo

package scanner_test

import (
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/rules"
)

func TestWithoutCgoGoIsReadAndTheRestIsReported(t *testing.T) {
	c := scan(t, "../../examples/mixed")
	reported := 0
	for _, f := range c.Findings {
		if f.Rule == "incomplete-input" && strings.Contains(f.Fix, "CGO_ENABLED=1") {
			reported++
		}
	}
	if len(c.Services) != 1 || c.Services[0].Name != "mailer" || reported != 5 {
		t.Errorf("%d services, and %d applications reported", len(c.Services), reported)
	}
	if err := rules.Conclusive(c, nil); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("a check of the Go service alone gives %v", err)
	}
	if err := rules.NotEmpty(scan(t, "../../examples/mixed/shipping")); err == nil || !strings.Contains(err.Error(), "CGO_ENABLED=1") {
		t.Errorf("a Java application alone gives %v", err)
	}
}
