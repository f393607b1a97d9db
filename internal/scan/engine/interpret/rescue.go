package interpret

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// unwinding is what the running entry point has to do with exceptions.
type unwinding struct {
	// trying, catching and finishing count the blocks of each kind that it is in.
	trying, catching, finishing int
	// thrown holds what no catch block has taken yet, and caught what the running one took.
	thrown, caught []exception
	// rescues holds the catch blocks that may still matter, of which rescuing is running, and salvaged those that have worked.
	rescues, salvaged []*rescue
	rescuing          *rescue
	// effects counts the consumer's calls and work.
	effects int
}

// rescue is one catch block of a consumer. Its tests are kept from the recorder, as a message that misses one may
// be handled where nothing fails. Only its work is noted, and weighed once all else is known.
type rescue struct {
	catch *ir.Node
	at    facts.Position
	// fails holds where a library has failed, and entry is the path into the block then. thrown is the path of the exceptions in sight.
	fails, entry, thrown *logic.Cond
	// failure is set for one that gives the message up, or that takes whatever goes wrong in the handlers.
	failure bool
	// aside is set once it has run, if its try block made no test.
	aside bool
	// open holds the messages for which it may be the ordinary way: the try block can fail, and no test has sorted them since.
	open *logic.Cond
	// It works for the messages in worked, of which it has named those in named. It is seen to be reached by those in reached.
	worked, named, reached *logic.Cond
}

// maxRescues bounds the catch blocks that are remembered past their end. What follows an older one counts as ordinary code.
const maxRescues = 8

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

// expect splits off the path on which a try block fails into a catch block.
func (m *Machine) expect(body, catch *ir.Node) *rescue {
	s, none := m.space, logic.False
	r := &rescue{catch: catch, at: m.position(catch), fails: s.Maybe(), thrown: none, open: none, worked: none, named: none, reached: none}
	// What a serializer makes in a catch block goes on to the handlers like any message.
	if m.recording() && !m.preparing && !m.recorder.Worked(m.path) && m.ordinary() != none {
		if m.rescues, r.failure = append(m.rescues, r), givesUp(catch); !r.failure && fallible(body) {
			r.open = s.Project(m.path)
		}
	}
	r.entry, m.path = s.And(m.path, r.fails), s.Without(m.path, r.fails)
	return r
}

// dismiss forgets a catch block that has run, unless what follows it can still tell.
func (m *Machine) dismiss(r *rescue) {
	if i := slices.Index(m.rescues, r); i >= 0 && (i >= maxRescues || m.recorder.Worked(r.entry)) {
		m.rescues = slices.Delete(m.rescues, i, i+1)
	}
}

// ordinary gives the part of the path on which nothing has failed.
func (m *Machine) ordinary() *logic.Cond {
	path := m.path
	for _, r := range m.rescues {
		path = m.space.Without(path, r.fails)
	}
	return path
}

// sorted notes that the messages on the path have reached a test, so that a catch block before or around it is their failure path.
// What follows the test is ordinary code, even if the test is reached only past such a block.
func (m *Machine) sorted() {
	for _, r := range slices.Concat(m.rescues, m.salvaged) {
		if r.open != logic.False && !takesAny(r.catch, lexicon.ImplicitException) {
			r.open = m.space.Without(r.open, m.space.Project(m.path))
		}
	}
	m.rescues = slices.DeleteFunc(m.rescues, func(r *rescue) bool { return r.aside })
}

// salvage notes work that is done only after an exception, in a catch block or past it.
func (m *Machine) salvage() {
	s := m.space
	if r := m.rescuing; r != nil {
		m.credit(r, s.Project(s.And(m.path, r.fails)), s.Project(s.And(m.path, r.thrown)))
	} else if m.catching == 0 && len(m.rescues) > 0 && !m.recorder.Worked(m.path) {
		for _, r := range m.rescues {
			m.credit(r, s.Without(s.Project(m.path), s.Project(s.Without(m.path, r.fails))), logic.False)
		}
	}
}

func (m *Machine) credit(r *rescue, failed, thrown *logic.Cond) {
	s := m.space
	worked := s.Or(failed, thrown)
	if worked == logic.False {
		return
	}
	if r.worked == logic.False {
		m.salvaged = append(m.salvaged, r)
	}
	r.worked, r.reached = s.Or(r.worked, worked), s.Or(r.reached, thrown)
	if m.recorder.Selective(worked) && !s.Implies(s.Project(r.entry), worked) {
		r.named = s.Or(r.named, worked)
	}
}

// weighRescues gives verdicts to the messages that only a catch block works for. It is handling where the code is seen to
// throw for a message that the block then names. Anything less may as well be a record of the failure.
func (m *Machine) weighRescues() {
	s, selects := m.space, m.recorder.Selects()
	for _, r := range m.salvaged {
		doubted := s.Or(r.named, s.And(r.worked, r.open))
		switch sure := s.And(r.named, r.reached); {
		case !selects && r.named != logic.False: // the only choice among messages is made there
			doubted = s.Project(r.entry)
		case !selects:
			continue
		case !r.failure:
			if doubted = s.Or(doubted, r.reached); sure != logic.False {
				m.recorder.Test(sure, dispatch.If, r.at, []dispatch.Case{{Taken: sure, Skipped: s.Not(sure), At: r.at}})
				m.recorder.Do(sure, dispatch.Call)
			}
		}
		if doubted != logic.False && !m.recorder.Worked(doubted) {
			m.recorder.Lose(doubted, facts.Step{At: r.at, What: "only this catch block works on it, which may be handling or the failure path"})
		}
	}
}
