package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// failures weighs a consumer's catch blocks. Work that is done only there may be the handling of a
// message that no test took, or just a record of the failure, and only the whole consumer tells which.
// The zero value, which serves where no consumer is followed, holds no block.
type failures struct {
	space    *logic.Space
	recorder *dispatch.Recorder
	// blocks holds the catch blocks that may still matter, and working those that have worked.
	blocks, working []*catchBlock
	// running is the one that is running, if it matters.
	running *catchBlock
}

// catchBlock is one catch block of a consumer. Its tests are kept from the recorder, as a message that misses one may
// be handled where nothing fails. Only its work is noted, and weighed once all else is known.
type catchBlock struct {
	catch *ir.Node
	at    facts.Position
	// fails holds where a library has failed, and entry is the path into the block then. thrown is the path of the exceptions in sight.
	fails, entry, thrown *logic.Cond
	// failure is set for one that gives the message up, or that takes whatever goes wrong in the handlers.
	failure bool
	// withoutTest is set once it has run, if its try block made no test.
	withoutTest bool
	// open holds the messages for which it may be the ordinary way: the try block can fail, and no test has taken them since.
	open *logic.Cond
	// It works for the messages in worked, of which it has named those in named. It is seen to be reached by those in reached.
	worked, named, reached *logic.Cond
}

// maxCatchBlocks bounds the catch blocks that are remembered past their end. What follows an older one counts as ordinary code.
const maxCatchBlocks = 8

func takesAny(catch *ir.Node, kinds *lexicon.List) bool {
	return slices.ContainsFunc(catch.Type.Union, func(t ir.Type) bool { return kinds.Has(t.Short()) })
}

// givesUp reports whether a catch block ends by throwing, or rejects the message.
func givesUp(catch *ir.Node) (rejects bool) {
	catch.Walk(func(n *ir.Node) { rejects = rejects || n.Op == ir.Call && lexicon.Rejecting.Has(n.Text) })
	last := catch
	for last.Op == ir.Block && len(last.Kids) > 0 {
		last = last.Kids[len(last.Kids)-1]
	}
	return rejects || last.Op == ir.Throw
}

// fallible is false for a block that only logs and settles: its failure says nothing of the message.
func fallible(body *ir.Node) (may bool) {
	body.Walk(func(n *ir.Node) {
		may = may || n.Op == ir.Call && !lexicon.Infallible.Has(n.Text) && !lexicon.Observing.Has(n.Text) ||
			slices.Contains([]ir.Op{ir.New, ir.Cast, ir.Throw, ir.Invoke, ir.Dynamic}, n.Op)
	})
	return may
}

// forget forgets a catch block that has run, unless what follows it can still tell.
func (f *failures) forget(r *catchBlock) {
	if i := slices.Index(f.blocks, r); i >= 0 && (i >= maxCatchBlocks || f.recorder.Worked(r.entry)) {
		f.blocks = slices.Delete(f.blocks, i, i+1)
	}
}

// ordinary gives the part of a path on which nothing has failed.
func (f *failures) ordinary(path *logic.Cond) *logic.Cond {
	for _, r := range f.blocks {
		path = f.space.Without(path, r.fails)
	}
	return path
}

// noteTest notes that the messages on the path have reached a test, so that a catch block before or around it is their failure path.
// What follows the test is ordinary code, even if the test is reached only past such a block.
func (f *failures) noteTest(path *logic.Cond) {
	for _, r := range slices.Concat(f.blocks, f.working) {
		if r.open != logic.False && !takesAny(r.catch, lexicon.ImplicitException) {
			r.open = f.space.Without(r.open, f.space.Project(path))
		}
	}
	f.blocks = slices.DeleteFunc(f.blocks, func(r *catchBlock) bool { return r.withoutTest })
}

func (f *failures) credit(r *catchBlock, failed, thrown *logic.Cond) {
	s := f.space
	worked := s.Or(failed, thrown)
	if worked == logic.False {
		return
	}
	if r.worked == logic.False {
		f.working = append(f.working, r)
	}
	r.worked, r.reached = s.Or(r.worked, worked), s.Or(r.reached, thrown)
	if f.recorder.Selective(worked) && !s.Implies(s.Project(r.entry), worked) {
		r.named = s.Or(r.named, worked)
	}
}

// weigh gives verdicts to the messages that only a catch block works for. It is handling where the code is seen to
// throw for a message that the block then names. Anything less may as well be a record of the failure.
func (f *failures) weigh() {
	s, selects := f.space, f.recorder.Selects()
	for _, r := range f.working {
		doubted := s.Or(r.named, s.And(r.worked, r.open))
		switch sure := s.And(r.named, r.reached); {
		case !selects && r.named != logic.False: // the only choice among messages is made there
			doubted = s.Project(r.entry)
		case !selects:
			continue
		case !r.failure:
			if doubted = s.Or(doubted, r.reached); sure != logic.False {
				f.recorder.Test(sure, dispatch.If, r.at, []dispatch.Case{{Taken: sure, Skipped: s.Not(sure), At: r.at}})
				f.recorder.Do(sure, dispatch.Call)
			}
		}
		if doubted != logic.False && !f.recorder.Worked(doubted) {
			f.recorder.Lose(doubted, facts.Step{At: r.at, What: "only this catch block works on it, which may be handling or the failure path"})
		}
	}
}

// noteWork credits work on a path to the running catch block, or else to each block without which the path is not reached.
func (f *failures) noteWork(path *logic.Cond, inCatch bool) {
	s := f.space
	if r := f.running; r != nil {
		f.credit(r, s.Project(s.And(path, r.fails)), s.Project(s.And(path, r.thrown)))
	} else if !inCatch && len(f.blocks) > 0 && !f.recorder.Worked(path) {
		for _, r := range f.blocks {
			f.credit(r, s.Without(s.Project(path), s.Project(s.Without(path, r.fails))), logic.False)
		}
	}
}
