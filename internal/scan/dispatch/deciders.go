package dispatch

import (
	"fmt"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// judged is a call without source, of which only its names say what it does.
type judged struct {
	reach *logic.Cond
	name  string
	word  lexicon.Match
	at    facts.Position
}

// Judged records the word by which a call was taken for no work or, with no word, that it was taken for work.
// Only the calls that a message meets when no branch names it can decide a verdict, so at is asked only for those.
func (r *Recorder) Judged(path *logic.Cond, name string, word lexicon.Match, at func() facts.Position) {
	const maxJudged = 256
	if reach := r.space.Project(path); reach.Holds(nil) && len(r.judged) < maxJudged {
		r.judged = append(r.judged, judged{reach, name, word, at()})
	}
}

// decider gives the call that made the difference for a message that no branch names: for a catch-all the first
// work, and for a gap the last call that might have been work, by choice one that only such a message meets.
func (r *Recorder) decider(verdict facts.Verdict) facts.Step {
	var found *judged
	for i, j := range slices.Backward(r.judged) {
		if j.word.Found() == (verdict == facts.Unhandled) && (found == nil || !j.word.Found() || found.reach == logic.True && j.reach != logic.True) {
			found = &r.judged[i]
		}
	}
	switch {
	case found == nil:
		return facts.Step{}
	case found.word.Found():
		return facts.Step{At: found.at, What: fmt.Sprintf("%s is no handler: %q %s", found.name, found.word.Word, found.word.Meaning)}
	}
	return facts.Step{At: found.at, What: found.name + " counts as work: no word in its name says otherwise"}
}
