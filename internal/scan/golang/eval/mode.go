package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/golang/clients"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/rows"
)

// modes is what a program does to its channels: confirms and prefetch. Channels
// are pooled and reopened too freely to tell apart, so a mode that is set on any
// counts for all, and is known only once the run has ended.
type modes struct {
	*machine
	confirms, prefetches mode
	// harmless holds the calls of Qos that were seen to set no limit.
	harmless map[token.Pos]bool
	// channelLent is set once code without source has been given a channel.
	channelLent bool
}

// mode lends its fields' addresses to facts, as placeholders until the run ends.
type mode struct {
	set bool
	// own is for a channel that the program opened, and foreign for any other.
	own, foreign bool
}

// modeSite is a place in the source that may set a mode, whether or not it is run.
type modeSite struct {
	does rows.Action
	in   *body
	pos  token.Pos
}

// noteModeSite takes "ch.Qos", with the number of arguments if it is called.
func (g *mentionFinder) noteModeSite(b *body, sel *ast.SelectorExpr, arity int) {
	row, ok := g.clients.ModeSetter(sel.Sel.Name, arity)
	if !ok || b.pkg.Origin == load.Model {
		return
	}
	switch object := b.pkg.Info.Uses[sel.Sel].(type) {
	case nil:
		ok = arity >= 0
	case *types.Func:
		declared := g.bodyOf(object.Origin())
		ok = declared == nil && object.Signature().Params().Len() == row.Arity || declared != nil && declared.pkg.Origin == load.Model
	default:
		ok = false
	}
	pos := callPosition(&ast.CallExpr{Fun: sel})
	if ok && !slices.ContainsFunc(g.modeSites, func(s modeSite) bool { return s.pos == pos }) {
		g.modeSites = append(g.modeSites, modeSite{row.Does, b, pos})
	}
}

func (ms *modes) setMode(c clientCall) {
	switch {
	case c.row.Does == rows.Confirm:
		ms.confirms.set = true
	case ms.client.limits(ms.client.argument(c, c.row.Prefetch)):
		ms.prefetches.set = true
	default:
		ms.harmless[c.pos] = true
	}
}

// modeOf gives the placeholder for a mode of the channel that a call is made on.
func (ms *modes) modeOf(c clientCall, of *mode) *bool {
	for _, a := range alternativesOf(ms.deref(c.receiver)) {
		u, _ := a.value.(*unknown)
		if a.value != (null{}) && (u == nil || u.kind != result || u.name != "Channel" || u.pkg != "" || !isChannel(u.typ)) {
			return &of.foreign
		}
	}
	return &of.own
}

func isClientObject(t types.Type) bool {
	named, ok := pointee(t).(*types.Named)
	return ok && named.Obj().Pkg() != nil && named.Obj().Pkg().Path() == clients.AMQP
}

func isChannel(t types.Type) bool { return isClientObject(t) && typeName(t) == "Channel" }

// agree merges flags that may be placeholders.
func (of *mode) agree(flag **bool, next *bool, first bool) {
	switch {
	case first || !of.pending(*flag) && !of.pending(next):
		agree(flag, next, first)
	case !of.pending(*flag) || !of.pending(next):
		*flag = nil
	case next == &of.foreign:
		*flag = next
	}
}

func (of *mode) pending(flag *bool) bool { return flag == &of.own || flag == &of.foreign }

// finishModes replaces the placeholders.
func (ms *modes) finishModes() {
	service := &ms.result.Service
	confirmed, limited := ms.settle(&ms.confirms, rows.Confirm), ms.settle(&ms.prefetches, rows.Limit)
	for i := range service.Publishes {
		confirmed(&service.Publishes[i].Confirmed)
	}
	for i := range service.Consumers {
		limited(&service.Consumers[i].Prefetch)
	}
}

func (ms *modes) settle(of *mode, does rows.Action) func(flag **bool) {
	never := !of.set && !ms.channelLent && len(ms.result.Problems) == 0 && !slices.ContainsFunc(ms.modeSites, func(s modeSite) bool {
		return s.does == does && !ms.harmless[s.pos] && ms.mayRun(s.in, map[*body]bool{})
	})
	return func(flag **bool) {
		switch {
		case !of.pending(*flag):
		case of.set:
			*flag = new(true)
		case never && *flag == &of.own:
			*flag = new(false)
		default:
			*flag = nil
		}
	}
}

// mayRun reports whether anything that ran mentions b, however indirectly.
func (ms *modes) mayRun(b *body, seen map[*body]bool) bool {
	if seen[b] {
		return false
	}
	seen[b] = true
	_, initialValue := b.node.(*ast.ValueSpec)
	return initialValue || ms.effort.usage[b] != nil || slices.ContainsFunc(ms.usersOf(b), func(user *body) bool { return ms.mayRun(user, seen) })
}
