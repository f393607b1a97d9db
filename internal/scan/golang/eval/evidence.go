package eval

import (
	"cmp"
	"go/constant"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// maxOrigins bounds how many of the places that went into a name are shown.
const maxOrigins = 6

// sources gives where the pieces of a text were written.
func (t *text) sources() []*origin {
	var leaves []*origin
	visited := 0
	var visit func(*origin)
	visit = func(o *origin) {
		if visited++; o == nil || len(leaves) >= maxOrigins || visited > maxTextParts*4 {
			return
		}
		if len(o.from) == 0 && !slices.Contains(leaves, o) {
			leaves = append(leaves, o)
		}
		for _, from := range o.from {
			visit(from)
		}
	}
	visit(t.origin)
	return leaves
}

// passes reports whether the call that made a frame had the name among its arguments.
func (m *machine) passes(f *frame, name *text) (found bool) {
	sources := name.sources()
	writtenByCaller := slices.ContainsFunc(sources, func(o *origin) bool { return o.frame == f.caller })
	for _, arg := range f.args {
		m.walk(arg, 2, func(v value) bool {
			switch v := v.(type) {
			case *text:
				found = found || v.origin != nil && (v.origin == name.origin || slices.Contains(sources, v.origin))
			case *unknown:
				found = found || v == name.whole
			case pointer, *record:
				// An object that was given the name long ago is not what fixes it here.
				held := typeName(m.typeOf(v))
				return writtenByCaller && !lexicon.SettingsType.Has(held) && !strings.HasSuffix(strings.ToLower(held), "client")
			}
			return !found
		})
	}
	return found
}

// fixingFrame gives the outermost call that passes a name on or, where the name
// was settled earlier, the body that goes with it. It gives nil if there is none.
func (m *machine) fixingFrame(name *text, body value) (fixing *frame) {
	// A failed message is sent on by the code that handles the failure, and not by the call that once named its queue.
	for f := m.frame; f != nil && (m.failing.atAll == 0 || f.message == m.message); f = f.caller {
		if m.inProject(f.site) && m.passes(f, name) {
			fixing = f
		}
	}
	writtenHere := slices.ContainsFunc(name.sources(), func(o *origin) bool { return o.frame == m.frame })
	if fixing != nil || writtenHere || !isEncoded(body) || name.origin == nil {
		return fixing
	}
	for f := m.frame; f != nil; f = f.caller {
		if m.inProject(f.site) && slices.Contains(f.args, body) {
			fixing = f
		}
	}
	return fixing
}

// siteOf gives the outermost call that fixes a name, which is used at pos.
func (m *machine) siteOf(pos token.Pos, name *text, body value) token.Pos {
	from := m.frame
	if f := m.fixingFrame(name, body); f != nil {
		pos, from = f.site, f.caller
	}
	// A line of a dependency is none that the reader can change, or open.
	for f, at := from, pos; f != nil; f, at = f.caller, f.site {
		if pkg := m.prog.PackageAt(at); pkg != nil && pkg.Origin != load.Model && pkg.Module.From != load.FromCache {
			return at
		}
	}
	if m.inProject(pos) {
		return pos
	}
	return m.frame.projectSite(m)
}

// publishEvidence gives a publish's Evidence and From.
func (m *machine) publishEvidence(pos token.Pos, key *text, body value, what string, others ...*text) (facts.Evidence, facts.Position) {
	return m.evidence(pos, key, body, what, others...), m.publishedFrom(pos, key, body)
}

// evidence says how a name reached the client call at pos.
func (m *machine) evidence(pos token.Pos, name *text, body value, what string, others ...*text) facts.Evidence {
	site := m.siteOf(pos, name, body)
	e := facts.Evidence{At: m.prog.Position(site), Aliases: m.aliasesOf(name)}
	for _, t := range append(others, name) {
		m.noteSettings(t, &e)
	}
	slices.Sort(e.Defaults)
	e.Defaults = slices.Compact(e.Defaults)
	for _, o := range name.sources() {
		if o.constant != nil && m.inProject(o.constant.Pos()) {
			e.Trace = append(e.Trace, m.step(o.constant.Pos(), "declared as "+o.constant.Name()))
		} else if written := cmp.Or(o.declared, o.pos); m.inProject(written) {
			e.Trace = append(e.Trace, m.step(written, "written here"))
		}
	}
	calls := []facts.Step{m.step(pos, what)}
	const maxCalls = 12
	for f := m.frame; site != pos && f != nil && f.fn != nil && len(calls) < maxCalls; f = f.caller {
		if m.inProject(f.site) && m.prog.Position(f.site) != calls[len(calls)-1].At {
			calls = append(calls, m.step(f.site, "passed to "+f.fn.body.name()))
		}
		if f.site == site {
			break
		}
	}
	slices.Reverse(calls)
	e.Trace = append(e.Trace, calls...)
	return e
}

// noteSettings says which settings went into a name, and where each has its value.
func (m *machine) noteSettings(name *text, e *facts.Evidence) {
	for _, setting := range name.defaults {
		e.AddSetting(setting.name)
		source := cmp.Or(setting.source, &settingSource{})
		if step := source.Step(setting.name); !source.At.IsZero() && !slices.Contains(e.Trace, step) {
			e.Trace = append(e.Trace, step)
		}
		if source.At.IsZero() || source.Trust != deploy.Deployed {
			e.Defaults = append(e.Defaults, setting.name)
		}
	}
	used := slices.Clone(name.defaults)
	for _, p := range name.parts {
		used = append(used, p.hole)
	}
	for _, setting := range used {
		if setting != nil && setting.source != nil {
			m.settings.deployed.Use(setting.source.Setting)
		}
	}
}

func (m *machine) constantOf(t *text) *facts.Constant {
	s, ok := literal(t)
	if !ok || t.origin == nil || t.origin.constant == nil || !m.inProject(t.origin.constant.Pos()) || constant.StringVal(t.origin.constant.Val()) != s {
		return nil
	}
	return new(m.prog.Constant(t.origin.constant, s))
}

// aliasesOf gives the constants that hold at least half of a name, as its template does, or that pick it from a table.
func (m *machine) aliasesOf(t *text) (aliases []facts.Constant) {
	name := t.name().Text
	for _, o := range t.sources() {
		c := o.index
		if o.constant != nil && o.constant.Val().Kind() == constant.String && 2*len(constant.StringVal(o.constant.Val())) >= len(name) {
			c = o.constant
		}
		if c != nil && m.inProject(c.Pos()) {
			aliases = append(aliases, facts.Constant{Name: c.Name(), Value: name, At: m.prog.Position(c.Pos())})
		}
	}
	return aliases
}

func (m *machine) noteRole(t *text, role Role) {
	whole := m.constantOf(t) != nil
	if !whole && role == AsKey {
		role = AsPartOfKey
	} else if !whole {
		role = AsOther
	}
	for _, o := range t.sources() {
		if o.constant != nil {
			m.result.Roles[o.constant] |= role
		}
	}
}

// noteUnresolved lists the parts of a fact of which nothing is known.
func (m *machine) noteUnresolved(kind string, at facts.Position, parts map[string]*text) {
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		hole := parts[part].firstHole()
		if !parts[part].name().Unresolved() || hole.kind == serverNamed {
			continue
		}
		lost := facts.Step{At: at, What: cmp.Or(hole.why, "it is known only at run time")}
		if m.inProject(hole.pos) {
			lost.At = m.prog.Position(hole.pos)
		}
		addOnce(m, &m.result.Service.Unresolved, facts.Unresolved{Kind: kind, Part: part, At: at, Lost: lost, Value: hole.label(),
			FromMessage: hole.carries != 0})
	}
}
