package report

import (
	"reflect"
	"testing"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

func TestFindingsThatDifferOnlyInTheirNotesArePrintedOnce(t *testing.T) {
	finding := func(message string, notes ...string) catalog.Finding {
		f := catalog.Finding{Message: message}
		for _, note := range notes {
			f.Related = append(f.Related, catalog.Note{Message: note})
		}
		return f
	}
	got := withRepeatsJoined([]catalog.Finding{finding("gap", "bound", "type a"), finding("gap", "bound", "type b"), finding("other gap", "bound")})
	if want := []catalog.Finding{finding("gap", "bound", "type a", "type b"), finding("other gap", "bound")}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
