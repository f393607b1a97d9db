package catalog

import "testing"

func TestDescriptionLeavesOutTheNotice(t *testing.T) {
	for _, doc := range []string{"Sent.\n\nDeprecated: use v2.\n\nMore.", "Sent.\n\n@deprecated use v2.\n\nMore."} {
		if e := (Event{Doc: doc, Deprecated: Deprecation(doc)}); e.Deprecated != "use v2." || e.Description() != "Sent.\n\nMore." {
			t.Errorf("%q gives %q and %q", doc, e.Deprecated, e.Description())
		}
	}
}
