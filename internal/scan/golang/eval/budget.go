package eval

import (
	"go/token"
	"hash/maphash"
	"math"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
)

// The bounds on a run, in steps: about one for each statement and each call.
const (
	maxRunSteps  = 40_000_000
	maxTaskSteps = 4_000_000
	// Each task that reaches its limit halves that of the next, down to minTaskSteps. Many
	// entry points often lead to the same tangle, and would leave no steps for the others.
	minTaskSteps = 125_000
	// Past either of these a run is lean. A call that is made again is then spared if it takes leanRepeatSteps
	// on average, and one that leads to no client and gives no string is not made if it takes leanCallSteps.
	leanTaskSteps   = 50_000
	leanRunSteps    = 300_000
	leanRepeatSteps = 40
	leanCallSteps   = 300
	// incidentalSteps is spent on a call that leads to no client, for its result.
	incidentalSteps = 8_000
	// A function that leads to no client is no longer entered once it has cost
	// overusedSteps in all, unless its calls are cheap.
	overusedSteps = 60_000
	cheapSteps    = 1_000
	// A call that nothing depends on but by its result is left once it has built dispensableNodes nodes of
	// conditions. Filling a table builds none, so no registration is lost.
	dispensableNodes = 25_000

	// stepsPerNode charges for the nodes of conditions, which are never freed.
	stepsPerNode = 8

	// A program is run again for the publishes that wait for earlier turns, unless it is large.
	maxReruns       = 2
	maxStepsToRerun = 4_000_000

	maxCallDepth = 1_000
	maxRecursion = 8
)

// effort decides which calls are entered, and for how long.
//
// A call is incidental if it leads to no client, so that at most its result matters. It is
// dispensable if, besides, it is given no key and cannot change a verdict.
type effort struct {
	*machine
	depth int
	// taskStart is the steps spent before the task. taskEnd and incidentalEnd are the steps at which the task and the outermost incidental call must end.
	taskStart, taskEnd, incidentalEnd int
	// allowance is the steps that the next task may take.
	allowance int
	// dispensableEnd is the number of nodes at which a dispensable call is left, and tangledCalls holds the calls that got there.
	dispensableEnd int
	tangledCalls   map[token.Pos]bool
	usage          map[*body]*usage
	memo           map[uint64]*remembered
	// gaveUp is set once the running task has reported a bound.
	gaveUp bool
}

type usage struct {
	calls, steps int
	// active holds the calls in progress.
	active []*frame
	// delivered is set once the function has run for a message.
	delivered bool
}

func (u *usage) costly() bool { return u.exceeds(cheapSteps) }

func (u *usage) exceeds(average int) bool { return u.steps > average*u.calls }

// remembered is the outcome of a costly call, for when it is made again.
type remembered struct {
	result  value
	worked  bool
	sends   *dispatch.Sends
	repeats int
	// callee and args stay alive, so that nothing else gets an address that is in their fingerprint.
	callee *function
	args   []value
}

func newEffort(m *machine) effort {
	return effort{
		machine:   m,
		allowance: maxTaskSteps, taskEnd: math.MaxInt, incidentalEnd: math.MaxInt, dispensableEnd: math.MaxInt, tangledCalls: map[token.Pos]bool{},
		usage: map[*body]*usage{}, memo: map[uint64]*remembered{},
	}
}

func (m *machine) spent() int { return m.steps + stepsPerNode*m.space.Work }

// lean reports whether the task, or the run, has proved large. From then on less is spent on what leads to no client,
// and conditions keep less of what is not about the message. Verdicts rest on the same tests, but a name may stay unresolved.
func (ef *effort) lean() bool { return ef.spent() > min(ef.taskStart+leanTaskSteps, leanRunSteps) }

// detail gives the size at which a condition is blurred.
func (ef *effort) detail(usual int) int {
	if ef.lean() {
		return usual / 16
	}
	return usual
}

// recursion gives how many calls of one function may be in progress. A chain of middleware that is chosen at run time has every order.
func (ef *effort) recursion() int {
	if ef.lean() && (ef.message == nil || ef.message.recorder.Worked(ef.path)) {
		return 2
	}
	return maxRecursion
}

func (ef *effort) startTask() {
	ef.taskStart = ef.spent()
	if ef.spent() >= ef.taskEnd {
		ef.allowance = max(ef.allowance/2, minTaskSteps)
	}
	ef.gaveUp = ef.gaveUp && ef.spent() >= maxRunSteps
	allowance := ef.allowance
	if ef.tasks.phase == phaseDelivery {
		allowance = maxTaskSteps
	}
	ef.taskEnd = min(ef.spent()+allowance, maxRunSteps)
	ef.space.Limit = ef.space.Work + (ef.taskEnd-ef.spent())/stepsPerNode + 1
}

// exhausted reports whether the task or a dispensable call must stop. Whatever it was following is then unknown.
func (m *machine) exhausted() bool {
	if m.spent() < m.effort.taskEnd {
		return m.space.Work > m.effort.dispensableEnd
	}
	m.effort.giveUp(bounds.Steps.Reached(m.position(token.NoPos)))
	return true
}

// giveUp reports the first place at which the running task stopped short. The calls that it then skips say no more.
func (ef *effort) giveUp(p facts.Problem) {
	if !ef.gaveUp && !slices.Contains(ef.result.Problems, p) {
		ef.result.Problems = append(ef.result.Problems, p)
	}
	if ef.gaveUp = true; ef.message != nil {
		ef.message.abandoned = true
	}
}

// fingerprint is equal for calls that can be expected to do the same.
func (m *machine) fingerprint(f *function, args []value) uint64 {
	var h maphash.Hash
	h.SetSeed(m.seed)
	maphash.WriteComparable(&h, f.body)
	maphash.WriteComparable(&h, f.env)
	for _, param := range f.body.typeParams() {
		maphash.WriteComparable(&h, f.typeArgs[param])
	}
	visit := func(v value) bool {
		switch v := v.(type) {
		case *text:
			for _, p := range v.parts {
				h.WriteString(p.text)
			}
			_ = h.WriteByte(0)
		case *unknown:
			maphash.WriteComparable(&h, v.subject)
			maphash.WriteComparable(&h, v.carries)
			m.hashNarrowing(&h, v)
		case *function:
			maphash.WriteComparable(&h, v.body)
			maphash.WriteComparable(&h, v.env)
			maphash.WriteComparable(&h, v.receiver)
		case *record:
			maphash.WriteComparable(&h, v.typ)
		case boolean:
			maphash.WriteComparable(&h, v.when.Holds(nil))
		case number, *channel, reflected:
			maphash.WriteComparable(&h, v)
		}
		return true
	}
	m.walk(f.receiver, reach-1, visit)
	if p, ok := f.receiver.(pointer); ok && p.cell.serial > 0 {
		maphash.WriteComparable(&h, p)
	}
	for _, arg := range args {
		m.walk(arg, reach-1, visit)
	}
	return h.Sum64()
}

func (m *machine) hashNarrowing(h *maphash.Hash, u *unknown) {
	if u.variable == nil {
		return
	}
	values, _ := m.path.Values(u.variable)
	for _, v := range values {
		h.WriteString(v)
	}
}
