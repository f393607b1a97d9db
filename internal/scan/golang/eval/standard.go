package eval

import (
	"cmp"
	"go/types"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// standardLibrary models the calls that names pass through, in Go's own library and in a few common helpers.
type standardLibrary struct {
	*machine
	// done and syncMaps hold the state of each sync.Once and sync.Map.
	done     map[pointer]bool
	syncMaps map[pointer]*cell
}

// callStandard makes a call of the standard library, or gives nil.
func (lib *standardLibrary) callStandard(t target, c *call) value {
	switch base := path.Base(t.pkg); {
	case t.receiverType == "Builder" && t.pkg == "strings", t.pkg == "bytes" && t.receiver != nil:
		return lib.callBuffer(t, c)
	case t.pkg == "strings", t.pkg == "bytes", t.pkg == "strconv":
		return lib.callStrings(t, c)
	case base == "strcase", base == "xstrings":
		return lib.callCaseConversion(t, c)
	case t.pkg == "fmt":
		return lib.callFormat(t, c)
	case t.pkg == "text/template", t.pkg == "html/template":
		return lib.callTemplate(t, c)
	case base == "errors" && t.receiver == nil:
		return lib.callErrors(t, c)
	case t.pkg == "regexp", t.pkg == "path", t.pkg == "path/filepath":
		return lib.callPattern(t, c)
	case base == "lo", base == "funk", base == "go-funk":
		return cmp.Or(lib.callHelper(t, c), lib.callCollections(t, c))
	case base == "slices", base == "maps", t.pkg == "cmp", t.pkg == "sort":
		return lib.callCollections(t, c)
	case t.pkg == "unicode":
		return callUnicode(t, c)
	case t.pkg == "context":
		return lib.callContext(t, c)
	case t.pkg == "sync", base == "errgroup":
		return lib.callSync(t, c)
	case t.pkg == "os" && t.name == "Exit", t.pkg == "runtime" && t.name == "Goexit":
		return lib.die(c.pos)
	case t.name == "String" && t.receiver == nil && len(c.args) == 1 && (base == "proto" || base == "aws"):
		return pointer{cell: lib.newCell(c.args[0], nil)}
	}
	return nil
}

func (lib *standardLibrary) callErrors(t target, c *call) value {
	switch t.name {
	case "New", "Errorf":
		return failure{}
	case "Wrap", "Wrapf", "WithStack", "WithMessage", "WithMessagef", "Cause":
		return c.arg(0)
	case "Join":
		if slices.Contains(c.args, value(failure{})) {
			return failure{}
		}
	case "Is", "As":
		return boolean{lib.mayBeError(c.arg(0))}
	}
	return nil
}

func (lib *standardLibrary) callPattern(t target, c *call) value {
	op, pattern, subject := facts.OpRegexp, c.arg(0), c.arg(1)
	switch {
	case t.name == "MustCompile" || t.name == "Compile":
		return &unknown{kind: result, pkg: t.pkg, name: t.name, pos: c.pos, holds: c.arg(0), variable: lib.space.NewVar(nil)}
	case t.name == "Join" && !c.spread && len(c.args) > 0:
		return lib.joinStrings(listOf(nil, c.args...), plainText("/"), c)
	case (t.name == "Clean" || t.name == "Abs") && len(c.args) == 1:
		return c.args[0]
	case t.name == "ReplaceAllString" && t.holds != nil:
		return lib.replacePattern(t.holds, c)
	case t.name == "FindStringSubmatch" && t.holds != nil:
		return lib.findGroups(t.holds, c)
	case t.name != "Match" && t.name != "MatchString":
		return nil
	case t.pkg != "regexp":
		op = facts.OpGlob
	case t.holds != nil:
		pattern, subject = t.holds, c.arg(0)
	case t.receiver != nil:
		return nil
	}
	matched := lib.testString(op, subject, pattern)
	if t.receiver != nil {
		return matched
	}
	return tupleOf(matched, null{})
}

// findGroups gives a pattern's groups where it matches, and nil elsewhere.
func (lib *standardLibrary) findGroups(pattern value, c *call) value {
	source, known := literal(pattern)
	compiled, err := regexp.Compile(source)
	if !known || err != nil {
		return nil
	}
	return lib.each(c.arg(0), func(subject value) value {
		groups := make([]value, compiled.NumSubexp()+1)
		whole, fixed := literal(subject)
		found := compiled.FindStringSubmatch(whole)
		for i := range groups {
			if fixed && found != nil {
				groups[i] = subject.(*text).become(found[i])
			} else {
				groups[i] = &unknown{
					name: "group", pos: c.pos, why: "it is a group of a regular expression", typ: types.Typ[types.String], carries: lib.carried(subject),
				}
			}
		}
		matches := lib.testString(facts.OpRegexp, subject, pattern).when
		return lib.choose([]alt{{matches, listOf(nil, groups...)}, {lib.space.Not(matches), null{}}})
	})
}

func (lib *standardLibrary) replacePattern(pattern value, c *call) value {
	source, known := literal(pattern)
	with, fixed := literal(c.arg(1))
	compiled, err := regexp.Compile(source)
	if !known || !fixed || err != nil || len(with) > maxTextParts {
		return nil
	}
	return lib.each(c.arg(0), func(v value) value {
		if u, ok := v.(*unknown); ok {
			return u.derived(u.label(), u.typ)
		}
		return lib.asText(v, c.pos).rewritten(func(s string) string { return compiled.ReplaceAllString(s, with) })
	})
}

func (lib *standardLibrary) callCollections(t target, c *call) value {
	switch t.name {
	case "Contains", "ContainsFunc", "ContainsBy":
		return boolean{lib.whenever(c.arg(0), func(l value) *logic.Cond { return lib.contains(l, t.name != "Contains", c) })}
	case "Index", "IndexFunc", "IndexOf", "Find":
		return lib.each(c.arg(0), func(l value) value { return lib.search(l, t.name, c) })
	case "Clone", "Sorted", "Collect", "Compact", "Uniq", "Clip", "Grow", "Values", "Keys", "All":
		return lib.each(c.arg(0), func(v value) value { return lib.copyCollection(v, t) })
	case "Concat":
		return lib.combine(c.pos, c.args, func(lists []value) value { return lib.joinLists(nil, lists...) })
	case "Copy":
		to, ok := c.arg(0).(table)
		if from, isTable := c.arg(1).(table); ok && isTable {
			for _, e := range lib.liveEntries(from) {
				lib.overwrite(to.cell, &entries{items: to.entries().items.push(e), more: to.entries().more})
			}
			return null{}
		} else if ok {
			lib.openTable(to, c.pos)
		}
	case "Or":
		v := c.arg(len(c.args) - 1)
		for _, earlier := range slices.Backward(c.args[:max(0, len(c.args)-1)]) {
			empty := lib.equal(earlier, plainText(""))
			v = lib.choose([]alt{{lib.space.Not(empty), earlier}, {empty, v}})
		}
		return v
	case "Sort", "Strings", "Slice", "SliceStable", "SortFunc", "SortStableFunc", "Reverse":
		return null{}
	}
	return nil
}

// sought gives the test for the item that a call looks for, by value or by function.
func (lib *standardLibrary) sought(byFunction bool, c *call) func(item value) *logic.Cond {
	return func(item value) *logic.Cond {
		if byFunction {
			return lib.truth(lib.apply(c.arg(1), &call{pos: c.pos, args: []value{item}}))
		}
		return lib.equal(c.arg(1), item)
	}
}

// search gives the index of the item that is sought or, for Find, the item and whether there is one.
func (lib *standardLibrary) search(v value, name string, c *call) value {
	test := lib.sought(name == "IndexFunc" || name == "Find", c)
	items, known := lib.knownItems(v)
	if !known {
		u := lib.lost(c.pos, "it is looked for in a list that is not known", nil)
		u.carries = lib.carried(c.args...) | carriesOf(lib.contains(v, name == "IndexFunc" || name == "Find", c))
		return u
	}
	var alts []alt
	var hits []*logic.Cond
	for i, item := range items {
		found := value(number{n: int64(i)})
		if name == "Find" {
			found = tupleOf(item, yes)
		}
		hits = append(hits, test(item))
		alts = append(alts, alt{hits[i], found})
	}
	missing := value(number{n: -1})
	if name == "Find" {
		missing = tupleOf(lib.zero(element(lib.typeOf(v))), no)
	}
	return lib.choose(append(alts, alt{lib.space.Not(lib.anyOf(hits)), missing}))
}

func carriesOf(c *logic.Cond) carried {
	if c.ReadsMessage() {
		return carriesKey
	}
	return 0
}

// callContext keeps the values of a context.
func (lib *standardLibrary) callContext(t target, c *call) value {
	if parent, ok := c.arg(0).(*unknown); ok && t.name == "WithValue" {
		child := parent.derived("ctx", nil)
		child.pkg, child.kind, child.of = t.pkg, result, nil
		child.scope = append(slices.Clip(parent.scope), entry{key: c.arg(1), value: c.arg(2)})
		lib.variableOf(child)
		return child
	}
	if ctx, ok := t.receiver.(*unknown); ok && t.name == "Value" {
		for _, e := range slices.Backward(ctx.scope) {
			if a, b := lib.typeOf(e.key), lib.typeOf(c.arg(0)); (a == b || a != nil && b != nil && types.Identical(a, b)) &&
				lib.equal(e.key, c.arg(0)) != logic.False {
				return e.value
			}
		}
	}
	return nil
}

func (lib *standardLibrary) contains(v value, byFunction bool, c *call) *logic.Cond {
	test := lib.sought(byFunction, c)
	var hits []*logic.Cond
	switch l := v.(type) {
	case *list:
		for _, item := range lib.itemsOf(l, nil) {
			hits = append(hits, lib.space.And(item.when, test(item.value)))
		}
		if l.more != nil {
			hits = append(hits, test(l.more))
		}
	case *unknown:
		hits = append(hits, test(lib.elementOf(l, nil)))
	}
	return lib.anyOf(hits)
}

func (lib *standardLibrary) copyCollection(v value, t target) value {
	source, ok := v.(table)
	if !ok {
		return v
	}
	if t.name != "Keys" && t.name != "Values" {
		return table{source.typ, lib.newCell(source.entries(), nil)}
	}
	l := &list{}
	if more := source.entries().more; more != nil {
		l.more = more
	}
	for _, e := range lib.liveEntries(source) {
		if t.name == "Keys" {
			e.value = e.key
		}
		l.items = l.items.push(alt{e.when, e.value})
	}
	return l
}

func (lib *standardLibrary) callSync(t target, c *call) value {
	p, addressed := t.receiver.(pointer)
	switch {
	case strings.HasPrefix(t.name, "Once"): // OnceFunc, OnceValue
		return c.arg(0)
	case t.name == "Wait" && lib.message == nil:
		lib.tasks.await()
	case t.name == "Go" && len(c.args) == 1:
		if !lib.tasks.respawns(c.pos) {
			lib.tasks.spawn(phaseGoroutine, func() { lib.apply(c.arg(0), &call{pos: c.pos}) })
		}
		return null{}
	case !addressed:
		return nil
	case t.name == "Do":
		if lib.done[p] {
			return null{}
		}
		lib.done[p] = lib.message == nil
		defer func(command *body) { lib.frame.command = command }(lib.frame.command)
		lib.frame.command = nil // whichever command comes first does it for all
		return lib.apply(c.arg(0), &call{pos: c.pos})
	case t.receiverType == "Map":
		if lib.syncMaps[p] == nil {
			lib.syncMaps[p] = &cell{value: &entries{}, born: p.cell.born, serial: p.cell.serial}
		}
		return lib.callSyncMap(table{cell: lib.syncMaps[p]}, t.name, c)
	}
	return nil
}

func (lib *standardLibrary) callSyncMap(content table, name string, c *call) value {
	switch name {
	case "Store":
		if method := selectorOf(c); method != nil {
			defer lib.history.assignTo(method.X)()
		}
		lib.put(content, c.arg(0), c.arg(1), c.pos)
		return null{}
	case "Load":
		if len(content.entries().items.all) > 0 {
			item, present := lib.lookUp(content, c.arg(0), c.pos)
			return tupleOf(item, present)
		}
	case "Delete", "LoadAndDelete", "Swap", "Clear":
		lib.noteStore(content.cell, c.arg(0), null{})
	case "Range":
		live := lib.liveEntries(content)
		for _, e := range live {
			lib.apply(c.arg(0), &call{pos: c.pos, args: []value{e.key, e.value}})
		}
		if method := selectorOf(c); method != nil {
			if lib.history.noteFork(c.expr, len(live) > 0, len(live) == 0, method.X); lib.history.isOpen(lib.variableAt(method.X)) {
				lib.apply(c.arg(0), &call{pos: c.pos})
			}
		}
		return null{}
	}
	return nil
}
