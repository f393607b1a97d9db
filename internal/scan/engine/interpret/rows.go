package interpret

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// A dynamic program's outbox often has no class, only a table that a library writes and reads:
//
//	db.outbox.create({data: {topic: "order.paid"}})
//	for (row of db.outbox.findMany()) channel.publish("shop", row.topic)
//
// The fields that one round sees saved are those that the next reads.

func mentionsOutbox(text string) bool {
	return strings.Contains(text, "utbox") || strings.Contains(text, "UTBOX") || strings.Contains(text, "utBox")
}

// noteRow keeps what a call without source saves to an outbox, and marks what it reads from one.
func (m *Machine) noteRow(c *Call, result *Unknown) {
	names := append(namesAlong(m.frame.acting), c.Class())
	statement := ""
	for _, arg := range c.Args {
		if s, static := arg.(*Static); static {
			names = append(names, s.Type.Short())
		} else if text, isText := arg.(*Text); isText && statement == "" {
			statement = m.nameOf(text).Text
		} else if u, unknown := arg.(*Unknown); unknown && u.statement != "" {
			statement = u.statement
		}
	}
	if !result.stored && !slices.ContainsFunc(append(names, statement), mentionsOutbox) {
		return
	}
	result.stored, result.statement = true, cmp.Or(statement, result.statement)
	if columns := insertion.FindStringSubmatch(statement); columns != nil && len(c.Args) > 1 {
		m.addRow(m.insertedRow(strings.Split(columns[1], ","), strings.Split(columns[2], ","), c.Args[1:]))
	} else if c.Name == ir.Constructor || lexicon.SavingRow.Has(c.Name) {
		row := m.Merged(m.Keywords(c), AsList(m.Narrow(c.At(max(len(c.Args)-1, 0)))))
		if data := AsList(row.Entry("data").Value); data != nil && len(row.Entries) == 1 {
			row = data
		}
		m.addRow(row)
	}
}

var selection = regexp.MustCompile(`(?is)select\s(.*?)\sfrom\s`)

// selectedColumn gives the column at a place in a query's result, or "".
func selectedColumn(statement string, place int) string {
	match := selection.FindStringSubmatch(statement)
	if match == nil || place < 0 || place > strings.Count(match[1], ",") {
		return ""
	}
	return ir.ShortName(strings.TrimSpace(strings.Split(match[1], ",")[place]))
}

var insertion = regexp.MustCompile(`(?is)insert\s+into\s[^(]*\(([^)]*)\)\s*values\s*\((.*)\)`)

// insertedRow pairs a statement's columns with the arguments that fill their placeholders.
func (m *Machine) insertedRow(columns, values []string, args []Value) *List {
	given, row, next := AsList(m.Narrow(args[0])), &List{}, 0
	if given == nil || len(args) > 1 {
		given = ListOf(args...)
	}
	for i, value := range values[:min(len(values), len(columns))] {
		var v Value
		switch match := placeholder.FindStringSubmatch(value); {
		case match == nil:
			continue
		case match[1] != "":
			v = m.withText(Literal(""), match[1])
		case match[2]+match[3] != "":
			v = given.Entry(match[2] + match[3]).Value
		default:
			v, next = m.Index(given, Number(next)), next+1
		}
		row.Add(Entry{Key: Literal(strings.Trim(columns[i], " \t\n\"`")), Value: orNull(v)})
	}
	return row
}

var placeholder = regexp.MustCompile(`'([^']*)'|\$\d|\?|%s|%\((\w+)\)s|(?:^|[^:]):(\w+)`)

func (m *Machine) addRow(row *List) {
	if len(m.pools.rows) >= maxAlternatives {
		m.pools.overflowed = true
	} else if len(row.Entries) > 0 && !m.halted() {
		kept := &List{}
		for _, e := range m.current(row) {
			if name, fixed := Fixed(e.Key); fixed && !Unused(e.Value) {
				kept.Add(Entry{Key: Literal(columnName(name)), Value: m.Narrow(e.Value)})
				m.noteKept(e.Value)
			}
		}
		m.pools.rows = append(m.pools.rows, kept)
	}
}

// columnName gives eventType and event_type one spelling.
func columnName(field string) string { return strings.Join(lexicon.Words(field), "") }

// rowMember gives a field of what was read from an outbox, for each row that has been saved. It gives nil if none has the field.
func (m *Machine) rowMember(u *Unknown, name string) Value {
	if !u.stored && !mentionsOutbox(u.Type.Short()) {
		return nil
	}
	m.pools.readsRows = true
	var rows []Value
	for _, row := range m.pools.lastRows {
		rows = append(rows, row)
	}
	column := columnName(name)
	has := func(row *List) bool { return row.Entry(column).Value != nil }
	if !slices.ContainsFunc(m.pools.lastRows, has) || !lexicon.Outgoing.Has(name) {
		part := m.partOf(u, name)
		part.stored = true
		return map[bool]Value{true: part}[m.Method(m.ClassOf(u.Type), name) == nil]
	}
	if u.row == nil {
		u.row = m.oneOf(rows)
	}
	return m.present(m.Each(u.row, func(row Value) Value { return orNull(AsList(row).Entry(column).Value) }))
}

func describeRow(row *List) (described string) {
	for _, e := range row.Entries {
		if text, fixed := Fixed(e.Value); fixed {
			described += fmt.Sprint(text, PlaceOf(e.Value))
		} else if c, several := e.Value.(*Choice); several {
			described += fmt.Sprint(len(c.Alternatives))
		}
	}
	return described
}
