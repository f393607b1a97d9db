package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// channel is a Go channel. A send is a call of each loop that receives from it:
// the loop's body runs again with that value, so senders never mix.
type channel struct {
	item      types.Type
	serial    int
	listeners []*listener
	sent      []*offer
	// consumer is set where the broker is the sender.
	consumer *consumer
	// message is the delivery during which the channel was made.
	message *delivering
	used    bool
}

// same also holds for the deliveries of one queue before and after a reconnection.
func (ch *channel) same(v value) bool {
	other, ok := v.(*channel)
	return ok && (other == ch || ch.consumer != nil && other.consumer != nil && ch.consumer.site == other.consumer.site &&
		ch.consumer.Queue == other.consumer.Queue)
}

type listener struct {
	loop    *loop
	running bool
}

// offer is a value on its way through a channel.
type offer struct {
	channel *channel
	value   value
	path    *logic.Cond
	message *delivering
	sender  *frame
	pos     token.Pos
	// taken is set once any loop has received it.
	taken bool
}

func (m *machine) send(target, v value, pos token.Pos) {
	m.each(target, func(target value) value {
		ch, ok := target.(*channel)
		if ok && holdsNoName(ch.item) {
			m.noteSignal(ch.item)
			return null{}
		}
		if !ok || len(ch.listeners) == 0 {
			carries := m.carried(v)
			if frame, formatted := v.(*text); formatted && len(frame.parts) > 1 { // it is on its way out, and is not taken apart again
				carries &^= carriesKey
			}
			m.handOver(pos, carries, "the message is sent on a channel whose receiver was not found")
		}
		if !ok {
			return null{}
		}
		o := &offer{channel: ch, value: v, path: m.path, message: m.message, sender: m.frame, pos: pos}
		if ch.used = true; m.message == nil || m.message == ch.message {
			ch.sent = append(ch.sent, o)
		}
		for _, l := range ch.listeners {
			m.notify(l, o)
		}
		return null{}
	})
}

// notify runs a listener's loop body with an offer waiting.
func (m *machine) notify(l *listener, o *offer) {
	if l.running {
		return
	}
	l.running = true
	defer func() { l.running = false }()
	defer m.restore(m.save())
	fr := *l.loop.frame
	fr.env, fr.exits, fr.deferred, fr.jumps = l.loop.env, nil, nil, nil
	if o.sender != nil {
		fr.caller, fr.site, fr.args = o.sender, o.pos, []value{o.value}
		m.tasks.fed[l.loop.stmt] = true
	}
	path := l.loop.path
	if path.ReadsMessage() && (o.message == nil || o.message != o.channel.message) {
		path = logic.True
	}
	m.restore(state{path: m.space.And(path, o.path), frame: &fr, offer: o})
	if m.path != logic.False {
		outer := m.history.turnSince
		m.history.turnSince = l.loop.serial
		m.iterate(l.loop.stmt, l.loop.label, l.loop.body)
		m.history.turnSince = outer
	}
	if !o.taken && o.message != nil {
		o.message.recorder.Lose(o.path, m.step(l.loop.stmt.Pos(), "this loop was not seen to receive the message"))
	}
}

func (m *machine) receive(source value, pos token.Pos) value {
	return m.each(source, func(source value) value {
		ch, ok := source.(*channel)
		if u, isUnknown := source.(*unknown); isUnknown {
			return m.elementOf(u, nil)
		} else if !ok {
			return m.lost(pos, "it is received from a channel whose sender was not found", nil)
		}
		if o := m.offer; o != nil && o.channel.same(ch) {
			m.offer, m.message, o.taken = nil, o.message, true
			m.noteReceived(pos)
			return o.value
		}
		if l := m.listeningLoop(ch); l != nil && !holdsNoName(ch.item) {
			m.listen(ch, l, pos)
			m.path, m.frame.endless = logic.False, true
			return null{}
		}
		return m.receiveOnce(ch, pos)
	})
}

// listeningLoop gives the loop that takes value after value from a channel. It
// skips those of a function that returns a value: the work is in its caller.
func (m *machine) listeningLoop(ch *channel) *loop {
	var fallback *loop
	for _, l := range slices.Backward(m.loops) {
		if l.stmt == nil || l.serial < ch.serial && ch.consumer == nil {
			continue
		}
		if !returnsType(l.frame, ch.item) {
			return l
		}
		if _, ranges := l.stmt.(*ast.RangeStmt); ranges && fallback == nil {
			fallback = l
		}
	}
	return fallback
}

func returnsType(fr *frame, item types.Type) bool {
	if fr.fn == nil || item == nil {
		return false
	}
	for r := range fr.fn.body.signature.Results().Variables() {
		if types.Identical(pointee(r.Type()), pointee(item)) {
			return true
		}
	}
	return false
}

func (m *machine) listen(ch *channel, l *loop, pos token.Pos) {
	if slices.ContainsFunc(ch.listeners, func(known *listener) bool { return known.loop.stmt == l.stmt }) {
		return
	}
	added := &listener{loop: l}
	ch.listeners = append(ch.listeners, added)
	if ch.consumer != nil {
		m.tasks.later(phaseDelivery, func() { m.deliver(ch.consumer, func(o *offer) { m.notify(added, o) }) })
		return
	}
	now := m.message != nil && m.message == ch.message || m.message == nil && ch.serial > m.tasks.taskSince && m.collects(l)
	for _, o := range ch.sent {
		if now {
			m.notify(added, o)
		} else {
			m.tasks.later(phaseGoroutine, func() { m.notify(added, o) })
		}
	}
	if now && m.message == nil {
		m.tasks.await()
	}
	m.tasks.later(phaseIdle, func() {
		// Where the same loop serves another channel, the senders are in sight, and this one is merely idle.
		if !ch.used && !m.tasks.fed[l.stmt] {
			u := m.lost(pos, "it is received from a channel whose sender was not found", ch.item)
			m.notify(added, &offer{channel: ch, value: u, path: logic.True})
		}
	})
}

// collects reports whether a loop adds to a list or a map of its function. The code after it waits for those.
func (m *machine) collects(l *loop) (found bool) {
	ast.Inspect(l.stmt, func(n ast.Node) bool {
		assign, ok := n.(*ast.AssignStmt)
		for i := 0; ok && i < len(assign.Lhs); i++ {
			target := assign.Lhs[i]
			if item, ok := target.(*ast.IndexExpr); ok {
				target = item.X
			}
			if v := variableIn(l.frame.pkg.Info, target); v != nil && !v.IsField() && v.Kind() != types.PackageVar && v.Pos() < l.stmt.Pos() {
				found = found || element(v.Type()) != nil
			}
		}
		return !found
	})
	return found
}

// receiveOnce is a receive outside any loop: a reply, or a signal.
func (m *machine) receiveOnce(ch *channel, pos token.Pos) value {
	if ch.consumer != nil && m.message == nil {
		m.message = m.newDelivery(ch.consumer)
		m.noteReceived(pos)
		return m.message.envelope
	}
	if m.message == nil {
		m.tasks.await()
	}
	if caller := m.frame.caller; m.message == nil && len(ch.sent) == 0 && caller != nil && slices.Contains(m.frame.args, value(ch)) {
		m.tasks.awaitThoseOf(caller) // a helper that waits with a timeout
	}
	if len(ch.sent) == 0 {
		return m.lost(pos, "it is received from a channel at run time", ch.item)
	}
	values := make([]value, len(ch.sent))
	for i, o := range ch.sent {
		values[i] = o.value
	}
	return m.oneOf(values)
}

func (m *machine) execSelect(s *ast.SelectStmt) {
	clauses := s.Body.List
	if len(clauses) == 0 {
		m.tasks.await()
		m.path, m.frame.endless = logic.False, true
		return
	}
	sources := make([]value, len(clauses))
	for i, clause := range clauses {
		if operand := receiveOperand(clause.(*ast.CommClause).Comm); operand != nil {
			sources[i] = m.eval(operand)
		}
		if m.offer != nil && slices.ContainsFunc(alternativesOf(sources[i]), func(a alt) bool { return m.offer.channel.same(a.value) }) {
			m.execComm(clause.(*ast.CommClause), sources[i])
			m.flushBatch(clauses, i)
			return
		}
	}
	entry, env, message := m.path, m.frame.env, m.message
	var ends []*logic.Cond
	for i, when := range m.alternatives(len(clauses)) {
		m.path = m.space.And(entry, when)
		m.requeues.noteSelected(clauses[i].(*ast.CommClause).Comm, when)
		m.execComm(clauses[i].(*ast.CommClause), sources[i])
		if m.message != message && m.path != logic.False {
			m.path = m.space.And(entry, when)
		}
		ends, m.frame.env, m.message = append(ends, m.path), env, message
	}
	m.path = m.space.AnyOf(ends)
}

// flushBatch runs the other clauses of a select whose one clause has only put the message in a list, as later turns will:
//
//	case d := <-deliveries: batch = append(batch, d)
//	case <-ticker.C:        flush(batch)
func (m *machine) flushBatch(clauses []ast.Stmt, taken int) {
	if m.message == nil || !m.message.kept.IsValid() {
		return
	}
	entry, env := m.path, m.frame.env
	for i, clause := range clauses {
		if i != taken && !m.hasDispatched() {
			m.block(clause.(*ast.CommClause).Body)
			m.path, m.frame.env = entry, env
		}
	}
}

func receiveOperand(comm ast.Stmt) ast.Expr {
	var e ast.Expr
	switch comm := comm.(type) {
	case *ast.ExprStmt:
		e = comm.X
	case *ast.AssignStmt:
		e = comm.Rhs[0]
	}
	if receive, ok := ast.Unparen(e).(*ast.UnaryExpr); ok {
		return receive.X
	}
	return nil
}

func (m *machine) execComm(clause *ast.CommClause, source value) {
	if source == nil && clause.Comm != nil {
		m.exec(clause.Comm, "")
	} else if source != nil {
		received := m.receive(source, clause.Pos())
		if assign, ok := clause.Comm.(*ast.AssignStmt); ok {
			for i, v := range []value{received, yes}[:min(len(assign.Lhs), 2)] {
				m.defineOrAssign(assign.Lhs[i], v)
			}
		}
	}
	m.block(clause.Body)
}
