package layout

import (
	"slices"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// ownWords belong to one language, framework or library.
var ownWords = strings.Fields("php java jvm kotlin python typescript javascript symfony messenger doctrine composer spring lombok jackson maven gradle")

// What one language needs belongs in its own folder, behind the engine's interfaces. Names, strings, imports and comments all count.
func TestTheEngineNamesNoLanguageOrFramework(t *testing.T) {
	for file, text := range sources(t, "scan/engine") {
		// Line 0 is the file's name.
		for number, line := range strings.Split(file+"\n"+string(text), "\n") {
			for _, word := range lexicon.Words(line) {
				if slices.Contains(ownWords, word) {
					t.Errorf("internal/%s:%d: names %s", file, number, word)
				}
			}
		}
	}
}
