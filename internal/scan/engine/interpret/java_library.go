package interpret

import (
	"regexp"
	"slices"

	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

var collectionType = regexp.MustCompile(`^(array|Optional|Stream|Iterable|Collection|Page|Slice|Flux|\w*(List|Set|Map))$`)

// javaStatic models the static methods and constructors of the JDK. It gives nil for one that it does not know.
func (m *Machine) javaStatic(c *Call) Value {
	switch class := c.Class(); class + "." + c.Name {
	case "String.format":
		return m.Every(c.Args, func(v []Value) Value { return m.format((&Call{Args: v}).arg(0), v[min(1, len(v)):]) })
	case "String.join":
		return m.joinWith(c.arg(0), c.Args[min(1, len(c.Args)):])
	case "String.valueOf", "String." + ir.Constructor, "Objects.toString", "Objects.requireNonNull", "Arrays.stream",
		"Collections.unmodifiableList", "Collections.unmodifiableMap", "Collections.unmodifiableSet":
		return c.arg(0)
	case "Objects.equals", "StringUtils.equals":
		return Bool{m.equal(c.arg(0), c.arg(1))}
	case "Objects.requireNonNullElse", "ObjectUtils.defaultIfNull":
		return m.orElse(c.arg(0), func() Value { return c.arg(1) })
	case "Objects.isNull":
		return Bool{m.isNull(c.arg(0))}
	case "Objects.nonNull", "StringUtils.hasText", "StringUtils.isNotBlank":
		return Bool{m.space.Not(m.isNull(c.arg(0)))}
	case "Optional.of", "Optional.ofNullable":
		return m.optional(c.arg(0))
	case "Map.of", "ImmutableMap.of", "Collections.singletonMap":
		l := &List{}
		for i := 0; i+1 < len(c.Args); i += 2 {
			l.add(Entry{Key: c.Args[i], Value: c.Args[i+1], At: originOf(c.Args[i]).at})
		}
		return l
	case "Map.entry":
		return &List{Entries: []Entry{{Key: c.arg(0), Value: c.arg(1), At: m.frame.at}}}
	case "Map.ofEntries":
		return m.Merged(c.Args...)
	case "Arrays.asList", "List.of", "Set.of", "Stream.of", "EnumSet.of", "ImmutableList.of", "Lists.newArrayList",
		"Collections.singletonList", "Collections.singleton", "Collections.emptyList", "Collections.emptyMap", "Optional.empty":
		if len(c.Args) == 1 && (AsList(c.Args[0]) != nil || TypeOf(c.Args[0]).Name == "array") {
			return c.Args[0]
		}
		return ListOf(c.Args...)
	case "Stream.concat":
		return m.Merged(c.Args...)
	case "IntStream.range", "IntStream.rangeClosed":
		return countFrom(c.arg(0), c.arg(1), c.Name == "rangeClosed")
	case "Assert.isTrue", "Assert.state", "Validate.isTrue", "Preconditions.checkArgument", "Preconditions.checkState":
		thrown := ir.Type{Name: "IllegalArgumentException"}
		if c.Name == "state" || c.Name == "checkState" {
			thrown.Name = "IllegalStateException"
		}
		m.under(m.space.Not(m.selecting(m.Truth(c.arg(0)))), func() { m.raise(thrown) })
		return Null{}
	case "Collectors.toMap", "Collectors.toUnmodifiableMap":
		return m.NewObject("Collector", map[string]Value{"key": c.arg(0), "value": c.arg(1)})
	case "Collectors.toList", "Collectors.toSet", "Collectors.toUnmodifiableList", "Collectors.toUnmodifiableSet":
		return m.NewObject("Collector", nil)
	case "Function.identity":
		return &Closure{receiver: &Static{ir.Type{Name: "String"}}, name: "valueOf"}
	default:
		if collectionType.MatchString(class) && (c.Name == ir.Constructor || c.Name == "copyOf") {
			if _, unknown := c.arg(0).(*Unknown); unknown || AsList(c.arg(0)) != nil {
				return m.Merged(c.Args[0])
			}
			return &List{}
		}
	}
	return m.javaTextStatic(c)
}

// countFrom gives a range of numbers, or nil if it is not known or too long.
func countFrom(from, to Value, inclusive bool) Value {
	first, fromKnown := from.(Number)
	last, toKnown := to.(Number)
	if !fromKnown || !toKnown || last-first > maxIterations {
		return nil
	}
	l := &List{}
	for i := range int(last-first) + 1 {
		if n := first + Number(i); inclusive || n < last {
			l.add(Entry{Value: n})
		}
	}
	return l
}

// javaCollection models collections, streams and Optional. It gives nil for a method that it does not know.
func (m *Machine) javaCollection(c *Call) Value {
	from, l := c.Receiver, AsList(c.Receiver)
	switch c.Name {
	case "stream", "parallelStream", "toList", "toArray", "distinct", "sorted", "limit", "getContent", "boxed":
		return from
	case "forEach", "ifPresent", "ifPresentOrElse":
		m.visit(c)
		return Null{}
	case "map", "mapToObj":
		return m.transform(from, func(_, v Value) Entry { return Entry{Value: m.Apply(c.arg(0), v)} })
	case "flatMap":
		flat := &List{}
		m.Elements(from, func(_, v Value) { m.addAll(flat, m.Apply(c.arg(0), v), m.guard()) })
		return flat
	case "filter":
		kept := m.transform(from, func(_, v Value) Entry { return Entry{Value: v, When: m.Truth(m.Apply(c.arg(0), v))} })
		m.selecting(m.filled(kept))
		return kept
	case "anyMatch", "noneMatch":
		some := m.filled(m.transform(from, func(_, v Value) Entry { return Entry{Value: v, When: m.Truth(m.Apply(c.arg(0), v))} }))
		if c.Name == "noneMatch" {
			return Bool{m.space.Not(some)}
		}
		return Bool{some}
	case "collect":
		return m.collect(from, c.arg(0))
	case "contains", "containsKey":
		return m.contains(from, c.arg(0), c.Name == "containsKey")
	case "get", "getOrDefault":
		if len(c.Args) > 0 && c.Name == "get" {
			return m.Index(from, c.Args[0])
		} else if len(c.Args) > 0 {
			return m.orElse(m.Index(from, c.Args[0]), func() Value { return c.arg(1) })
		}
	}
	if l == nil {
		if c.Name == "orElseGet" { // "find it or make it" may publish
			m.under(m.space.Maybe(), func() { m.Apply(c.arg(0)) })
		}
		if c.Name == "get" || c.Name == "orElse" || c.Name == "orElseThrow" || c.Name == "orElseGet" {
			return m.element(from)
		}
		return nil
	}
	return m.javaList(l, c)
}

func (m *Machine) javaList(l *List, c *Call) Value {
	switch c.Name {
	case "add", "addLast":
		m.Put(l, nil, c.arg(max(len(c.Args)-1, 0)))
	case "put", "putIfAbsent":
		m.Put(l, c.arg(0), c.arg(1))
	case "addAll", "putAll":
		m.addAll(l, c.arg(0), m.guard())
	case "size":
		return m.size(l)
	case "isPresent":
		return Bool{m.filled(l)}
	case "isEmpty":
		return Bool{m.space.Not(m.filled(l))}
	case "keySet":
		return m.transform(l, func(key, _ Value) Entry { return Entry{Value: key} })
	case "values":
		return m.transform(l, func(_, v Value) Entry { return Entry{Value: v} })
	case "entrySet":
		return m.transform(l, func(key, v Value) Entry {
			return Entry{Value: m.NewObject("Entry", map[string]Value{"key": key, "value": v})}
		})
	case "findFirst", "findAny":
		return m.optional(m.first(l))
	case "get", "getFirst", "orElse", "orElseGet", "orElseThrow":
		return m.orElse(m.first(l), func() Value {
			switch c.Name {
			case "orElse":
				return c.arg(0)
			case "orElseGet":
				return m.Apply(c.arg(0))
			}
			thrown := ir.Type{Name: "NoSuchElementException"}
			if len(c.Args) > 0 {
				thrown = TypeOf(m.Apply(c.Args[0]))
			}
			m.raise(thrown)
			return Null{}
		})
	default:
		// Whatever else it is may have filled the collection.
		l.Open = l.Open || !readingName.MatchString(c.Name)
		return nil
	}
	return True
}

// oneOptional makes one Optional of a choice among several, so that a test in the callback is seen to choose among their values.
func (m *Machine) oneOptional(receiver Value, method string) Value {
	c, several := receiver.(*Choice)
	if !several || method != "ifPresent" && method != "ifPresentOrElse" && method != "filter" && method != "map" ||
		slices.ContainsFunc(c.Alternatives, func(a Alternative) bool { return AsList(a.Value) == nil || len(AsList(a.Value).Entries) > 1 }) {
		return receiver
	}
	return m.optional(m.Each(c, func(one Value) Value { return m.first(AsList(one)) }))
}

func (m *Machine) visit(c *Call) {
	action, _ := c.arg(0).(*Closure)
	m.Elements(c.Receiver, func(key, v Value) {
		if _, numbered := key.(Number); action != nil && (action.method != nil && len(action.method.Params) == 2 || action.method == nil && !numbered && AsList(c.Receiver) != nil) {
			m.Apply(action, key, v)
		} else {
			m.Apply(c.arg(0), v)
		}
	})
	if l := AsList(c.Receiver); c.Name == "ifPresentOrElse" {
		empty := m.space.Maybe()
		if l != nil {
			empty = m.space.Not(m.filled(l))
		}
		m.under(empty, func() { m.Apply(c.arg(1)) })
	}
}

func (m *Machine) collect(from, collector Value) Value {
	o, known := collector.(*Object)
	if !known || o.Type.Name != "Collector" {
		return nil
	} else if o.Fields["key"] == nil {
		return from
	}
	return m.transform(from, func(_, v Value) Entry {
		e := Entry{Key: m.Apply(o.Fields["key"], v), Value: m.Apply(o.Fields["value"], v), When: logic.True}
		if handler, ok := v.(*Object); ok {
			e.At = handler.At
		}
		return e
	})
}
