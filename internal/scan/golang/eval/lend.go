package eval

import (
	"go/token"
	"go/types"
	"reflect"

	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
)

// lend notes what code that is not followed could do with its arguments: set up
// a channel, count attempts, or change a table or a library's options.
func (m *machine) lend(c *call) {
	if m.probing {
		return
	}
	m.history.noteLent(c)
	for _, arg := range c.args {
		m.walk(arg, reach-1, func(v value) bool {
			switch v := v.(type) {
			case *unknown:
				m.modes.channelLent = m.modes.channelLent || isChannel(v.typ)
				if v.kind == delivery || v.isHeaders() {
					m.doubtAttempts()
				}
			case table:
				m.lentTables[v.cell] = true
			}
			return true
		})
		if p, ok := arg.(pointer); ok {
			if r, ok := m.peek(p).(*record); ok && m.inModel(r.typ) {
				m.overwrite(p.cell, m.updated(p.cell.value, p.path, func(value) value { return m.withoutFlags(r, c.pos) }))
			}
		}
	}
}

func (m *machine) inModel(typ types.Type) bool {
	pkg := m.prog.PackageAt(typePos(typ))
	return pkg != nil && pkg.Origin == load.Model
}

// withoutFlags forgets a model's flags, numbers and absent tables, but for those
// tagged `lent:"keep"`, which decide whether there is a fact at all.
func (m *machine) withoutFlags(r *record, pos token.Pos) *record {
	s, ok := underlying(r.typ).(*types.Struct)
	for i := 0; ok && i < s.NumFields(); i++ {
		f := s.Field(i)
		old := m.rawField(r, f.Name())
		_, isMap := f.Type().Underlying().(*types.Map)
		if inner, nested := old.(*record); nested && m.inModel(inner.typ) {
			r = r.with(f.Name(), m.withoutFlags(inner, pos))
		} else if (isBasic(f.Type(), types.IsBoolean|types.IsNumeric) || isMap && old == (null{})) && reflect.StructTag(s.Tag(i)).Get("lent") != "keep" {
			r = r.with(f.Name(), m.lost(pos, "code that has no source here may change it", f.Type()))
		}
	}
	return r
}
