package eval

import (
	"go/ast"
	"go/token"
	"math"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// phase orders the work that is put off. The real order is up to the Go
// scheduler; this one lets as much as possible be set up before it is read.
type phase int

const (
	phaseMain phase = iota
	// phaseHook is for callbacks that a framework runs before the others.
	phaseHook
	phaseGoroutine
	phaseCallback
	// phaseRetry runs again what found a collection empty the first time.
	phaseRetry
	phaseDelivery
	// phaseIdle is for what nothing has set off: an idle channel, an unused provider.
	phaseIdle
	phaseOutbox
	phases
)

type task struct {
	run   func()
	path  *logic.Cond
	frame *frame
	done  bool
}

// scheduler holds the work that is put off.
type scheduler struct {
	*machine
	queues [phases][]*task
	phase  phase
	// taskSince is the serial of the last cell that existed before the running task.
	taskSince int
	// foundEmpty is set when the running task ranges over an empty collection.
	foundEmpty bool
	// handed holds the callbacks that are already scheduled, by fingerprint.
	handed map[uint64]*function
	// fed holds the loops that have received something that the program was seen to send.
	fed map[ast.Stmt]bool
}

// later puts work off, to run under the present condition.
func (sch *scheduler) later(p phase, run func()) {
	if sch.probing {
		return
	}
	path := sch.path
	if path.ReadsMessage() {
		path = logic.True
	}
	t := &task{run: run, path: path, frame: sch.frame}
	if sch.queues[p] = append(sch.queues[p], t); p == phaseGoroutine {
		sch.frame.started = append(sch.frame.started, t)
	}
}

func (sch *scheduler) runTasks() {
	for p := phase(0); p < phases; p++ {
		if len(sch.queues[p]) == 0 {
			continue
		}
		if sch.ctx.Err() != nil {
			return
		}
		t := sch.queues[p][0]
		if sch.queues[p] = sch.queues[p][1:]; t.done && p != phaseRetry {
			p--
			continue
		}
		t.done = true
		sch.foundEmpty, sch.phase, sch.taskSince, sch.history.turnSince = false, p, sch.serial, 0
		sch.effort.startTask()
		sch.runGuarded(t)
		if sch.foundEmpty && (p == phaseGoroutine || p == phaseCallback) {
			sch.queues[phaseRetry] = append(sch.queues[phaseRetry], t)
		}
		p = -1
	}
}

// runGuarded keeps a fault in one task from taking the results of the others with it.
func (sch *scheduler) runGuarded(t *task) {
	sch.restore(state{path: t.path, frame: t.frame})
	fault := bounds.Guard(func() facts.Position { return sch.position(token.NoPos) }, t.run)
	if fault == nil {
		return
	}
	sch.effort.gaveUp, sch.sends = false, nil
	sch.effort.giveUp(*fault)
	sch.effort.depth, sch.probing, sch.effort.incidentalEnd, sch.effort.dispensableEnd = 0, false, math.MaxInt, math.MaxInt
	for _, used := range sch.effort.usage {
		used.active = nil
	}
}

func (sch *scheduler) runTask(t *task) {
	defer sch.restore(sch.save())
	sch.restore(state{path: t.path, frame: t.frame})
	t.run()
}

// await runs the goroutines that the current function started, as it is about
// to wait for one of them.
func (sch *scheduler) await() { sch.awaitThoseOf(sch.frame) }

func (sch *scheduler) awaitThoseOf(starter *frame) {
	started := starter.started
	starter.started = nil
	for _, t := range started {
		if !t.done {
			t.done = true
			sch.runTask(t)
		}
	}
}

// respawns reports whether what is about to be started at pos has, in the end,
// started itself again, as code that reconnects does.
func (sch *scheduler) respawns(pos token.Pos) bool {
	same := func(a, b value) bool {
		f, isFunction := a.(*function)
		g, alsoFunction := b.(*function)
		x, _ := literal(a)
		y, _ := literal(b)
		return x == y && isFunction == alsoFunction && (!isFunction || f.body == g.body)
	}
	for f := sch.frame; f != nil && sch.message == nil; f = f.caller {
		if f.site == pos && f.caller != nil && slices.EqualFunc(f.caller.args, sch.frame.args, same) {
			return true
		}
	}
	return false
}

// spawn runs a goroutine: at once if it is part of handling a message.
func (sch *scheduler) spawn(p phase, run func()) {
	if sch.message == nil {
		sch.later(p, run)
		return
	}
	defer sch.restore(sch.save())
	sch.loops = nil
	run()
}

// noteFoundEmpty asks for the running task to be run again once the others have.
func (sch *scheduler) noteFoundEmpty() {
	sch.foundEmpty = sch.foundEmpty || sch.message == nil && sch.frame.fn != nil && sch.relevant[sch.frame.fn.body] && sch.frame.pkg.Origin != load.Model
}
