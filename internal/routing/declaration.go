package routing

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Declaration is what one source says of an exchange or a queue.
type Declaration struct {
	Name     string
	Exchange bool
	// Type is empty where it is not known. A queue's x-queue-type beats it.
	Type    string
	Durable *bool
	// The other flags, and the absence of an argument, count only where Whole is set.
	AutoDelete, Exclusive, Internal, Whole bool
	Arguments                              facts.Arguments
}

// Release is a version of RabbitMQ, such as 402 for 4.2. It is zero where that is not known.
type Release int

// ReleaseOf reads a version such as "4.2.5".
func ReleaseOf(version string) Release {
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor) // anything else is not known
	return Release(100*major + minor)
}

// Release43 refuses transient queues, and no longer counts a nack towards the delivery limit.
const Release43 Release = 403

// argument is one of a queue's that the broker knows. It ignores all others.
type argument struct {
	name string
	// types holds the first letter of each type of queue that takes it.
	types string
	// valid says in words what it must be, and accepts tests that.
	valid   string
	accepts func(any) bool
}

func count(name, types string, least, most float64) argument {
	valid := fmt.Sprintf("a whole number from %.0f", least)
	if most < math.MaxUint32 {
		valid += fmt.Sprintf(" to %.0f", most)
	}
	return argument{name, types, valid, func(v any) bool {
		n, ok := v.(float64)
		return ok && n == math.Trunc(n) && least <= n && n <= most
	}}
}

// matching lets a text with a run-time part pass.
func matching(name, types, valid, pattern string) argument {
	compiled := regexp.MustCompile(`^(` + pattern + `)$|\{`)
	return argument{name, types, valid, func(v any) bool {
		text, ok := v.(string)
		return ok && compiled.MatchString(text)
	}}
}

func choice(name, types string, words ...string) argument {
	return matching(name, types, "one of "+strings.Join(words, ", "), strings.Join(words, "|"))
}

const unbounded = math.MaxFloat64

var queueArguments = []argument{
	count("x-expires", "cq", 1, unbounded),
	count("x-message-ttl", "cq", 0, unbounded),
	matching("x-dead-letter-exchange", "cq", "text", "(?s).*"),
	matching("x-dead-letter-routing-key", "cq", "text", "(?s).*"),
	choice("x-dead-letter-strategy", "q", "at-most-once", "at-least-once"),
	count("x-max-length", "cq", 0, unbounded),
	count("x-max-length-bytes", "cqs", 0, unbounded),
	count("x-max-priority", "c", 0, 255),
	choice("x-overflow", "cq", "drop-head", "reject-publish", "reject-publish-dlx"),
	choice("x-queue-mode", "c", "default", "lazy"),
	count("x-queue-version", "c", 1, 2),
	{"x-single-active-consumer", "cq", "true or false", func(v any) bool { return v == true || v == false }},
	count("x-quorum-initial-group-size", "q", 1, unbounded),
	{"x-delivery-limit", "q", "", func(any) bool { return true }},
	matching("x-max-age", "s", "a number and one of the units Y, M, D, h, m, s", `0*[1-9]\d*[YMDhms]`),
	count("x-stream-max-segment-size-bytes", "s", 0, unbounded),
	count("x-initial-cluster-size", "s", 1, unbounded),
}

var (
	queueTypes = []string{"classic", "quorum", "stream"}
	// A plugin's type starts with "x-".
	exchangeTypes = []string{"direct", "fanout", "topic", "headers"}
)

// kind gives the type, or "".
func (d Declaration) kind() string {
	declared, _ := d.Arguments.Text("x-queue-type")
	if d.Exchange || declared == "undefined" {
		return d.Type
	}
	return cmp.Or(declared, d.Type)
}

// Fault is why the broker refuses a declaration, whatever it holds already.
type Fault struct{ Property, Why, Fix string }

// Fault gives the first that there is. With the release unknown, it is one that all releases find.
// Exists is set where the broker has the item, and so passes over the arguments that are for other types.
func (d Declaration) Fault(release Release, exists bool) (Fault, bool) {
	switch kind := d.kind(); {
	case strings.HasPrefix(d.Name, "amq.") && (!d.Exchange || !Predeclared(d.Name)):
		return Fault{"name", "names that start with amq. are the broker's", "rename it"}, true
	case d.Exchange && kind != "" && !slices.Contains(exchangeTypes, kind) && !strings.HasPrefix(kind, "x-") && !strings.Contains(kind, "{"):
		return Fault{"type", "there is no type " + strconv.Quote(kind), "use one of " + strings.Join(exchangeTypes, ", ")}, true
	case d.Exchange:
		return Fault{}, false
	case kind != "" && !slices.Contains(queueTypes, kind) && !strings.Contains(kind, "{"):
		return Fault{"type", "there is no type " + strconv.Quote(kind), "use one of " + strings.Join(queueTypes, ", ")}, true
	case (kind == "quorum" || kind == "stream") && (facts.IsFalse(d.Durable) || d.AutoDelete || d.Exclusive):
		return Fault{"durable", "a " + kind + " queue must be durable, and neither auto-delete nor exclusive", "declare it so, or make it classic"}, true
	case release >= Release43 && facts.IsFalse(d.Durable) && d.Whole && !d.Exclusive:
		return Fault{
			"transient", "from RabbitMQ 4.3 a queue must be durable or exclusive",
			"declare it durable, with x-expires if it should go when unused; or make it exclusive",
		}, true
	}
	return d.argumentFault(exists)
}

func (a argument) isFor(kind string) bool {
	return !slices.Contains(queueTypes, kind) || strings.Contains(a.types, kind[:1])
}

func (d Declaration) argumentFault(exists bool) (Fault, bool) {
	kind := d.kind()
	for _, a := range queueArguments {
		switch value, given := d.Arguments[a.name]; {
		case !given, exists && !a.isFor(kind):
		case !a.isFor(kind):
			return Fault{a.name, "a " + kind + " queue does not take " + a.name, "remove the argument, or give x-queue-type a type that takes it"}, true
		case !a.accepts(value):
			return Fault{a.name, fmt.Sprintf("it has %s, which must be %s", Property{a.name, value}, a.valid), "correct the value"}, true
		}
	}
	const key, exchange = "x-" + DeadLetterKey, "x-" + DeadLetterExchange
	if d.Whole && kind != "stream" && d.Arguments[key] != nil && d.Arguments[exchange] == nil {
		return Fault{key, "it has " + key + " and no " + exchange, "give both as arguments, or both in a policy"}, true
	}
	return Fault{}, false
}

// Property is a declaration's type, one of its flags or one of its arguments.
type Property struct {
	Name string
	// Value is nil for an argument that it is known not to have.
	Value any
}

func (p Property) String() string {
	switch value := p.Value.(type) {
	case nil:
		return "no " + p.Name
	case float64:
		return p.Name + " " + strconv.FormatFloat(value, 'f', -1, 64)
	case string:
		return p.Name + " " + strconv.Quote(value)
	}
	return fmt.Sprint(p.Name, " ", p.Value)
}

// Properties gives those that are known, of all that must be the same when it is declared again.
func (d Declaration) Properties() (known []Property) {
	add := func(name string, value any, isKnown bool) {
		if isKnown {
			known = append(known, Property{name, value})
		}
	}
	add("type", d.kind(), d.kind() != "")
	add("internal", d.Internal, d.Whole && d.Exchange)
	add("durable", facts.IsTrue(d.Durable), d.Durable != nil && !d.Exclusive)
	add("auto-delete", d.AutoDelete, d.Whole)
	compared := queueArguments
	if d.Exchange {
		compared = []argument{{name: AlternateExchange}}
	}
	for _, a := range compared {
		add(a.name, d.Arguments[a.name], a.isFor(d.kind()) && (d.Whole || d.Arguments[a.name] != nil))
	}
	return known
}

// Compared gives those of some arguments that must be the same when their item is declared again.
func Compared(all facts.Arguments) facts.Arguments {
	compared := maps.Clone(all)
	maps.DeleteFunc(compared, func(name string, _ any) bool {
		return name != AlternateExchange && !slices.ContainsFunc(queueArguments, func(a argument) bool { return a.name == name })
	})
	return compared
}

// Differs gives the first property for which the broker refuses d, when it already holds existing.
func (d Declaration) Differs(existing Declaration) (own, other Property, differs bool) {
	held := existing.Properties()
	for _, own := range d.Properties() {
		for _, other := range held {
			if own.Name == other.Name && !reflect.DeepEqual(own.Value, other.Value) {
				return own, other, true
			}
		}
	}
	return own, other, false
}
