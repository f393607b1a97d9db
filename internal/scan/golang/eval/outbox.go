package eval

import (
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/bounds"
	"github.com/evcatalog/evcatalog/internal/scan/dispatch"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// outbox links what a program inserts into a database to what it reads back,
// so that a key survives the trip through a table.
type outbox struct {
	*machine
	rows []*row
	// current is the row that a postponed publish is being made for.
	current *row
}

// row is one insert. Its columns go by their names in lower case, without underscores.
type row struct {
	typ     types.Type
	table   string
	columns map[string]value
	path    *logic.Cond
	frame   *frame
	call    *call
	// message is the one that was being followed, and sends gets the publishes that are made for the row.
	message *delivering
	sends   *dispatch.Sends
}

var (
	insertStatement = regexp.MustCompile(`(?is)\binsert\s+into\s+([\w."` + "`" + `]+)\s*\(([^)]*)\)\s*(?:values\s*\(|select\s)(.*)`)
	rowSeparator    = regexp.MustCompile(`\)\s*,\s*\(`)
	sqlValue        = regexp.MustCompile(`^\s*(?:\$(\d+)|\?|'([^']+)')`)
	selectStatement = regexp.MustCompile(`(?is)(?:\breturning\s+(.*)$|^.*?\bselect\s+(.*?)\s+from\s)`)
	tableName       = regexp.MustCompile(`(?i)\b(?:from|update)\s+([\w."` + "`" + `]+)`)
	notWord         = regexp.MustCompile(`[^a-z0-9]`)
)

// keepsOutbox reports whether a function's package or receiver is named for an outbox.
func keepsOutbox(b *body) bool {
	return lexicon.Outbox.Has(b.pkg.Name) || b.signature.Recv() != nil && lexicon.Outbox.Has(typeName(b.signature.Recv().Type()))
}

func insertsIntoOutbox(sql string) bool {
	if !strings.Contains(sql, "utbox") && !strings.Contains(sql, "UTBOX") { // it is asked of every literal
		return false
	}
	return insertStatement.MatchString(sql)
}

func columnName(s string) string {
	s = strings.TrimSpace(s)
	return notWord.ReplaceAllString(strings.ToLower(s[strings.LastIndexAny(s, ". ")+1:]), "")
}

// noteDatabase records an insert, or marks the outcome of a query with its SQL.
func (box *outbox) noteDatabase(t target, c *call, outcome *unknown) {
	const shortestStatement = 12
	if match := insertStatement.FindStringSubmatch(outcome.query); match != nil && strings.HasPrefix(t.name, "Exec") { // a prepared statement
		box.noteInsert(match, c, c.args[min(len(c.args), strings.Count(t.name, "Context")):])
	}
	for i, arg := range c.args {
		if sql, ok := literal(arg); ok && len(sql) > shortestStatement && strings.ContainsAny(sql, " \n") {
			if match := insertStatement.FindStringSubmatch(sql); match != nil && !strings.HasPrefix(t.name, "Prepare") {
				box.noteInsert(match, c, box.spreadOut(c)[i+1:])
			} else if match != nil || tableName.MatchString(sql) {
				outcome.query = sql
			}
		}
		if r, ok := box.deref(arg).(*record); ok && lexicon.SavingRecord.Has(t.name) && box.inProject(typePos(r.typ)) {
			saved := box.addRow(c)
			saved.typ = r.typ
			for _, f := range r.fields {
				saved.columns[columnName(f.name)] = f.value
			}
			if p, ok := arg.(pointer); ok {
				box.generateID(p, r, outcome)
			}
		}
	}
}

// generateID gives a record that is saved without an ID the one that the database makes.
func (box *outbox) generateID(p pointer, saved *record, outcome *unknown) {
	for _, name := range []string{"ID", "Id"} {
		if _, set := saved.lookup(name); !set && saved.rest == nil && len(saved.fields) > 0 && fieldType(saved.typ, name) != nil {
			box.store(p.to(name), outcome.derived(name, fieldType(saved.typ, name)))
		}
	}
}

func (box *outbox) addRow(c *call) *row {
	r := &row{columns: map[string]value{}, path: box.path, frame: box.frame, call: c, message: box.message, sends: &dispatch.Sends{}}
	box.noteSends(r.sends)
	const maxRows = 20_000
	if len(box.rows) < maxRows {
		box.rows = append(box.rows, r)
	} else {
		box.effort.giveUp(bounds.Rows.Reached(box.position(c.pos)))
	}
	return r
}

// noteInsert adds a row for each list of values. A value that is no placeholder
// and no string is left unknown, so that the publish is reported as unresolved.
func (box *outbox) noteInsert(statement []string, c *call, args []value) {
	next := 0
	for _, values := range rowSeparator.Split(statement[3], -1) {
		inserted := box.addRow(c)
		inserted.table = columnName(statement[1])
		expressions := strings.Split(values, ",")
		for i, column := range strings.Split(statement[2], ",") {
			var v value = &unknown{name: strings.TrimSpace(column), pos: c.pos, why: "it is inserted by SQL that could not be followed"}
			switch match := sqlValue.FindStringSubmatch(strings.Join(expressions[min(i, len(expressions)):], ",")); {
			case match == nil:
			case match[2] != "":
				v = box.written(match[2], c.pos)
			default:
				if n, err := strconv.Atoi(match[1]); err == nil {
					next = n - 1
				}
				v = (&call{pos: c.pos, args: args}).arg(next)
				next++
			}
			inserted.columns[columnName(column)] = v
		}
	}
}

// column gives the unknown for the i-th column that a query's result scans into.
func (u *unknown) column(i int) *unknown {
	match := selectStatement.FindStringSubmatch(u.query)
	if match == nil || u.name != "Scan" {
		return u
	}
	columns := strings.Split(match[1]+match[2], ",")
	if i >= len(columns) {
		return u
	}
	named := *u
	named.kind, named.name = stored, strings.TrimSpace(columns[i])
	return &named
}

// holds gives the row's value for an unknown that was read from a database, or nil.
func (r *row) holds(u *unknown) value {
	if u.kind != stored {
		return nil
	}
	var holder types.Type
	if parent, ok := u.of.(*unknown); ok {
		holder = pointee(parent.typ)
	}
	table := ""
	if match := tableName.FindStringSubmatch(u.query); match != nil {
		table = columnName(match[1])
	}
	sameType := holder != nil && r.typ != nil && types.Identical(holder, r.typ)
	bothOutbox := r.isOfOutbox() && lexicon.Outbox.FindIn(table, typeName(holder)).Found()
	if !sameType && (table == "" || table != r.table) && !bothOutbox {
		return nil
	}
	if s, i := fieldIndex(holder, u.name); s != nil && !sameType {
		if v := r.columns[columnName(firstTag(reflect.StructTag(s.Tag(i)), "db"))]; v != nil {
			return v
		}
	}
	return r.columns[columnName(u.name)]
}

// storedHole gives the part of a name that was read from a database, if any.
func (box *outbox) storedHole(names ...value) (found *unknown) {
	for _, name := range names {
		box.walk(name, 1, func(v value) bool {
			if u, ok := v.(*unknown); ok && u.kind == stored {
				found = u
			}
			return true
		})
	}
	return found
}

func (r *row) isOfOutbox() bool { return lexicon.Outbox.FindIn(r.table, typeName(r.typ)).Found() }

func hasFixedPart(v value) bool {
	return slices.ContainsFunc(alternativesOf(v), func(a alt) bool {
		t, isText := a.value.(*text)
		return isText && len(t.parts) > 0 && !t.name().Unresolved()
	})
}

// forEachRow runs a publish once every insert is known, for each row that it may have read.
// Outside an outbox, an insert that shows nothing of the name is not where the publish is decided.
func (box *outbox) forEachRow(hole *unknown, publish func()) {
	box.tasks.later(phaseOutbox, func() {
		found, missed := false, false
		for _, r := range box.rows {
			if held := r.holds(hole); held != nil && (r.isOfOutbox() || hasFixedPart(held)) {
				found, box.current = true, r
				box.tasks.runTask(&task{run: publish, path: r.path, frame: box.frame})
			} else if held != nil {
				missed = true
			}
		}
		if box.current = nil; !found || missed {
			publish()
		}
	})
}

// fromRow replaces what was read from a database with what the current row holds.
func (box *outbox) fromRow(v value) value {
	if u, ok := v.(*unknown); ok && box.current != nil {
		if held := box.current.holds(u); held != nil {
			return box.narrow(held)
		}
	}
	return v
}
