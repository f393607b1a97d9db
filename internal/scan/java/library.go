package java

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// Standard models the JDK, and the usual utility classes.
func (m *runtime) Standard(c *interpret.Call) interpret.Value {
	switch _, static := c.Receiver.(*interpret.Static); {
	case static:
		return m.staticMethod(c)
	case c.Name == "equals":
		return interpret.Bool{When: m.Equal(c.Receiver, c.At(0))}
	case c.Name == "getClass":
		return m.ClassName(c.Receiver)
	}
	switch r := c.Receiver.(type) {
	case *interpret.List:
		return m.collectionMethod(c)
	case *interpret.Object:
		if verb, name := interpret.Property(c.Name); verb == "get" && r.Class == nil {
			return r.Fields[name]
		} else if r.Class == nil {
			return m.textObject(r, c)
		}
		return nil
	case *interpret.Received:
		if slices.Contains([]string{"get", "path", "getString", "optString", "getOrDefault", "getJSONObject"}, c.Name) && len(c.Args) > 0 {
			return m.Index(r, c.Args[0])
		}
	case *interpret.Encoded:
		if c.Name == "getBytes" || c.Name == "toString" {
			return r
		}
		return nil
	case *interpret.Unknown:
		if isCollection(r.Type.Short()) || r.Type.Name == "" && (c.Name == "stream" || c.Name == "forEach") {
			return m.collectionMethod(c)
		}
	}
	if c.Name == "isInstance" {
		return interpret.Bool{When: m.InstanceOf(c.At(0), m.NamedType(c.Receiver))}
	}
	return m.Every(c.Args, func(args []interpret.Value) interpret.Value {
		if v := m.textMethod(c.Receiver, c.Name, args); v != nil {
			return v
		}
		return m.Unseen(&interpret.Call{Receiver: c.Receiver, Name: c.Name, Args: args}, m.Method(m.ClassOf(interpret.TypeOf(c.Receiver)), c.Name))
	})
}

// staticMethod models the static methods and constructors of the JDK. It gives nil for one that it does not know.
func (m *runtime) staticMethod(c *interpret.Call) interpret.Value {
	switch class := c.Class(); class + "." + c.Name {
	case "String.format":
		return m.Every(c.Args, func(v []interpret.Value) interpret.Value {
			return m.Format((&interpret.Call{Args: v}).At(0), v[min(1, len(v)):])
		})
	case "String.join":
		return m.JoinWith(c.At(0), c.Args[min(1, len(c.Args)):])
	case "String.valueOf", "String." + ir.Constructor, "Objects.toString", "Objects.requireNonNull", "Arrays.stream",
		"Collections.unmodifiableList", "Collections.unmodifiableMap", "Collections.unmodifiableSet":
		return c.At(0)
	case "Objects.equals", "StringUtils.equals":
		return interpret.Bool{When: m.Equal(c.At(0), c.At(1))}
	case "Objects.requireNonNullElse", "ObjectUtils.defaultIfNull":
		return m.OrElse(c.At(0), func() interpret.Value { return c.At(1) })
	case "Objects.isNull":
		return interpret.Bool{When: m.IsNull(c.At(0))}
	case "Objects.nonNull", "StringUtils.hasText", "StringUtils.isNotBlank":
		return interpret.Bool{When: m.Conditions().Not(m.IsNull(c.At(0)))}
	case "Optional.of", "Optional.ofNullable":
		return m.optional(c.At(0))
	case "Map.of", "ImmutableMap.of", "Collections.singletonMap":
		l := &interpret.List{}
		for i := 0; i+1 < len(c.Args); i += 2 {
			l.Add(interpret.Entry{Key: c.Args[i], Value: c.Args[i+1], At: interpret.PlaceOf(c.Args[i])})
		}
		return l
	case "Map.entry":
		return &interpret.List{Entries: []interpret.Entry{{Key: c.At(0), Value: c.At(1), At: m.Here()}}}
	case "Map.ofEntries":
		return m.Merged(c.Args...)
	case "Arrays.asList", "List.of", "Set.of", "Stream.of", "EnumSet.of", "ImmutableList.of", "Lists.newArrayList",
		"Collections.singletonList", "Collections.singleton", "Collections.emptyList", "Collections.emptyMap", "Optional.empty":
		if len(c.Args) == 1 && (interpret.AsList(c.Args[0]) != nil || interpret.TypeOf(c.Args[0]).Name == "array") {
			return c.Args[0]
		}
		return interpret.ListOf(c.Args...)
	case "Stream.concat":
		return m.Merged(c.Args...)
	case "IntStream.range", "IntStream.rangeClosed":
		return countFrom(c.At(0), c.At(1), c.Name == "rangeClosed")
	case "Assert.isTrue", "Assert.state", "Validate.isTrue", "Preconditions.checkArgument", "Preconditions.checkState":
		thrown := ir.Type{Name: "IllegalArgumentException"}
		if c.Name == "state" || c.Name == "checkState" {
			thrown.Name = "IllegalStateException"
		}
		m.Under(m.Conditions().Not(m.Selecting(m.Truth(c.At(0)))), func() { m.Raise(thrown) })
		return interpret.Null{}
	case "Collectors.toMap", "Collectors.toUnmodifiableMap":
		return m.NewObject("Collector", map[string]interpret.Value{"key": c.At(0), "value": c.At(1)})
	case "Collectors.toList", "Collectors.toSet", "Collectors.toUnmodifiableList", "Collectors.toUnmodifiableSet":
		return m.NewObject("Collector", nil)
	case "Function.identity":
		return interpret.Reference(&interpret.Static{Type: ir.Type{Name: "String"}}, "valueOf")
	default:
		if isCollection(class) && (c.Name == ir.Constructor || c.Name == "copyOf") {
			if _, unknown := c.At(0).(*interpret.Unknown); unknown || interpret.AsList(c.At(0)) != nil {
				return m.Merged(c.Args[0])
			}
			return &interpret.List{}
		}
	}
	return m.textStatic(c)
}

// countFrom gives a range of numbers, or nil if it is not known or too long.
func countFrom(from, to interpret.Value, inclusive bool) interpret.Value {
	first, fromKnown := from.(interpret.Number)
	last, toKnown := to.(interpret.Number)
	if !fromKnown || !toKnown || last-first > interpret.MaxIterations {
		return nil
	}
	l := &interpret.List{}
	for i := range int(last-first) + 1 {
		if n := first + interpret.Number(i); inclusive || n < last {
			l.Add(interpret.Entry{Value: n})
		}
	}
	return l
}

// ResultType knows that a repository's finders give what it is a repository of.
func (m *runtime) ResultType(c *interpret.Call) ir.Type {

	class := m.ClassOf(interpret.TypeOf(c.Receiver))
	if class == nil || !strings.HasPrefix(c.Name, "find") {
		return ir.Type{}
	}
	for _, super := range class.Supers {
		if strings.HasSuffix(super.Name, "Repository") && len(super.Args) > 0 {
			return ir.Type{Name: "Collection", Args: super.Args[:1]}
		}
	}
	return ir.Type{}
}
