package eval

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// This file tells the recorder what the code does for a message. Package dispatch decides what that is worth.

func (m *machine) do(act dispatch.Act) { m.record(dispatch.Deed{Act: act}) }

func (m *machine) record(deed dispatch.Deed) {
	if !m.following() {
		return
	}
	// Saving or republishing a message that has failed is not handling it.
	if m.failing.atAll > 0 {
		deed.Act = min(deed.Act, dispatch.Call)
	}
	if deed.Act = m.frame.role.limit(deed.Act); deed.Act == dispatch.Work {
		m.works++
	}
	deed.Exceptional, deed.OneOfSeveral = deed.Exceptional || m.failing.troubled > 0, m.failing.guessed > 0
	m.message.recorder.Record(m.path, deed)
}

// shareOfMessage gives how much of the message an unknown holds.
func (u *unknown) shareOfMessage() dispatch.Share {
	switch {
	case u.kind == delivery:
		return dispatch.Whole
	case u.subject != nil && u.subject.Field == facts.FieldBody:
		_, structured := underlying(pointee(u.typ)).(*types.Struct)
		return dispatch.ShareOf(u.subject.Path, structured)
	case u.subject != nil:
		return dispatch.Labels
	case u.share != dispatch.Nothing || u.loaded:
		return u.share
	case u.carries&carriesContent != 0:
		return dispatch.Fields
	case u.carries != 0:
		return dispatch.Labels
	}
	return dispatch.Nothing
}

// describe gathers what hints at the purpose of a call or a store: its names, and what it is given.
func (m *machine) describe(names []string, given ...value) dispatch.Unseen {
	const maxTexts = 8
	d := dispatch.Unseen{Names: append(names, m.wrapperNames()...)}
	for _, v := range given {
		m.walk(v, reach, func(v value) bool {
			switch v := v.(type) {
			case *unknown:
				d.Takes, d.Loaded = max(d.Takes, v.shareOfMessage()), d.Loaded || v.loaded
			case *record:
				// What was stored in a loaded object has been weighed as a store.
				if v.rest != nil && v.rest.loaded {
					d.Loaded = true
					return false
				}
			case *text:
				if len(d.Texts) < maxTexts && len(v.parts) > 0 {
					d.Texts = append(d.Texts, v.fixedWords())
				}
				for _, p := range v.parts {
					if p.hole != nil {
						d.Takes, d.Loaded = max(d.Takes, p.hole.shareOfMessage().InText(v.fixedWords())), d.Loaded || p.hole.loaded
					}
				}
				return false
			case pointer:
				return v.cell.serial > m.message.since || v.cell.touchedBy == m.message
			}
			return true
		})
	}
	return d
}

// wrapperNames gives the names of the project's functions that exist to do what is done now, as
// inbox.MarkSeen does for its INSERT. A function that dispatches, or may yet, is about more than that.
func (m *machine) wrapperNames() (names []string) {
	const maxWrappers = 3
	tests := m.message.recorder.Tests()
	for f, n := m.frame, 0; n < maxWrappers && f != nil && f.fn != nil && f.fn.body.object != nil; f, n = f.caller, n+1 {
		if f.message != m.message || f.tests != tests || tests == 0 && m.carried(f.args...) >= carriesKey|carriesContent {
			break
		}
		if names = append(names, f.fn.body.name()); f.fn.body.signature.Recv() != nil && !lexicon.HandlerType.Has(typeName(f.fn.body.signature.Recv().Type())) {
			names = append(names, typeName(f.fn.body.signature.Recv().Type()))
		}
	}
	return names
}

// namesAlong gives the names in "s.log.Debug().Str(k, v).Msg", last first.
func namesAlong(e ast.Expr) (names []string) {
	for {
		switch at := e.(type) {
		case *ast.SelectorExpr:
			names, e = append(names, at.Sel.Name), at.X
		case *ast.CallExpr:
			e = at.Fun
		case *ast.IndexExpr:
			e = at.X
		case *ast.StarExpr:
			e = at.X
		case *ast.Ident:
			return append(names, at.Name)
		default:
			return names
		}
	}
}

func (m *machine) describeCall(t target, c *call) dispatch.Unseen {
	names := []string{t.name, t.receiverName, t.receiverType}
	if c.expr != nil {
		names = append(names, namesAlong(c.expr.Fun)...)
	}
	return m.describe(names, append(slices.Clip(c.args), t.receiver)...)
}

// noteUnseenAct records a call without source. why is what its names suggest.
func (m *machine) noteUnseenAct(callee *unknown, t target, c *call, why lexicon.Purpose, carries carried) (d dispatch.Unseen) {
	if !m.following() {
		return d
	}
	d, word := m.describeCall(t, c), m.judge(t).word
	if byText := d.Purpose(why); byText != why {
		why, word = byText, lexicon.Match{}
	}
	switch {
	case why == lexicon.Observe:
		m.do(dispatch.Observe)
		m.noteComplaint(d, true, c.pos)
	case t.isCancel():
		m.do(dispatch.Change)
	case t.name == "MethodByName" && carries >= carriesKey:
		m.loseMessage(c.pos, "the handler is found by reflection")
	case t.pkg == "sync/atomic":
		m.noteAtomic(t, d)
	case why == lexicon.Quiet, len(c.args) == 0 && isOutcome(t.receiver) && !lexicon.Performing.Has(t.name):
	case callee.carries&carriesKey != 0 && callee.subject == nil && !lexicon.Testing.Has(t.name) && t.pkg == "":
		m.loseMessage(c.pos, callee.why)
	case carries >= carriesDelivery, carries >= carriesKey && t.pkg == "" && callee.abstract == nil:
		m.loseMessage(c.pos, "the message is passed to "+t.String()+", which has no source here")
	case why == lexicon.Read:
		m.record(d.WeighRead())
	default:
		entry := m.path
		m.path = m.space.And(entry, m.whereCarried(c.args))
		word, m.path = m.noteWork(d, c.pos), entry
	}
	if m.failing.atAll == 0 && (why != lexicon.Quiet || carries >= carriesContent) {
		m.message.recorder.Judged(m.path, t.String(), word, func() facts.Position { return m.position(c.pos) })
	}
	return d
}

// whereCarried gives the messages of which a call is given something, if an earlier dispatch has sorted only some into its lists:
//
//	case "ad.shown": shown = append(shown, d.Body)
func (m *machine) whereCarried(args []value) *logic.Cond {
	where := logic.False
	for _, arg := range args {
		l, ok := arg.(*list)
		if !ok || l.more != nil {
			l = listOf(nil, arg)
		}
		for _, item := range l.items.all {
			if m.carried(item.value) != 0 {
				where = m.space.Or(where, m.space.Project(item.when))
			}
		}
	}
	if where == logic.False {
		return logic.True
	}
	return where
}

// noteWork records something that leaves a mark, and gives the word that made it less than work.
func (m *machine) noteWork(d dispatch.Unseen, pos token.Pos) lexicon.Match {
	deed, word := d.Weigh()
	m.record(deed)
	m.noteComplaint(d, m.frame.role == roleObserves, pos)
	return word
}

func (m *machine) noteAtomic(t target, d dispatch.Unseen) {
	switch {
	case lexicon.Reading.Has(t.name):
	case strings.HasPrefix(t.name, "Add"):
		m.record(d.WeighCount())
	default:
		m.record(d.WeighStore(false))
	}
}

// notePublish records a publish, and reports whether it sets the message aside.
func (m *machine) notePublish(c clientCall) (parks bool) {
	if !m.following() {
		return false
	}
	// An answer such as "unknown operation" is sent for what is not handled, too.
	key := m.client.argument(c, c.row.Key)
	if u, ok := key.(*unknown); ok && u.name == "ReplyTo" && u.carries == carriesID {
		m.do(dispatch.Call)
		return false
	}
	d := m.describe(nil, m.client.argument(c, c.row.Exchange), key)
	body := m.describe(nil, m.client.argument(c, c.row.Body))
	d.Takes, d.Loaded = max(body.Takes, dispatch.Fields), body.Loaded
	m.message.recorder.Judged(m.path, "the publish", m.noteWork(d, c.pos), func() facts.Position { return m.position(c.pos) })
	return d.Parks()
}

// noteSends records that the running code publishes, now or by way of code that is followed at another time.
func (m *machine) noteSends(sends *dispatch.Sends) {
	if m.following() {
		m.sends.Add(sends)
		m.message.recorder.Send(m.path, sends)
	}
}

// assigning is the place that a statement stores in.
type assigning struct {
	target ast.Expr
	// counts is set for "n++" and "n += x".
	counts bool
}

// noteStore records a change to what outlives the message. key is nil unless that is a map.
func (m *machine) noteStore(c *cell, key, v value) {
	_, rebinds := m.assigning.target.(*ast.Ident) // a variable that is given another value leaves what it held as it was
	if !m.following() || c.serial > m.message.since && (rebinds || !holdsKept(c)) || v == (failure{}) || c.typ == errorType {
		return
	}
	d, carries := m.describe(namesAlong(m.assigning.target), key, v), m.carried(v)
	d.Texts = nil
	if isList(v) && carries >= carriesKey {
		m.message.kept = cmp.Or(m.frame.projectSite(m), m.message.receivedAt)
	}
	if m.assigning.counts {
		m.record(d.WeighCount())
		return
	}
	// A message that is put aside with its key may yet be dispatched.
	m.record(d.WeighStore(carries < carriesKey && (key != nil || holdsKept(c))))
	if m.assigning.target != nil {
		m.noteComplaint(d, false, m.assigning.target.Pos())
	}
}

// holdsKept reports whether a cell stands for an object that the service keeps, in its memory or in a database.
func holdsKept(c *cell) bool {
	u, _ := c.value.(*unknown)
	if r, ok := c.value.(*record); ok {
		u = r.rest
	}
	return u != nil && u.loaded && (u.assigned == c || !isPointer(c.typ) && !holdsNoName(c.typ) && !isBasic(c.typ, types.IsString) && c.typ != nil)
}

// noteClassified records that a branch sets or returns something of substance.
func (m *machine) noteClassified(v value, typ types.Type) {
	if m.message != nil && v != (null{}) && v != (failure{}) && typ != errorType && typeName(typ) != "Action" {
		m.do(dispatch.Classify)
	}
}

// noteSignal records the waking of another goroutine. Made for every message it
// is a semaphore or a heartbeat; made for some, it is what the branch is for.
func (m *machine) noteSignal(item types.Type) {
	if m.following() && item != errorType && m.space.Project(m.path) != logic.True {
		m.do(dispatch.Change)
	}
}
