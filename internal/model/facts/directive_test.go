package facts

import (
	"reflect"
	"strings"
	"testing"
)

func TestParseDirective(t *testing.T) {
	for line, want := range map[string]Directive{
		"evcatalog:handles a.*":                            {Kind: DirectiveHandles, Key: Literal("a.*")},
		"  Evcatalog: Handles   a.b  queue=q \r":           {Kind: DirectiveHandles, Key: Literal("a.b"), Queue: "q"},
		`evcatalog:publishes "a b.{id}" exchange="events"`: {Kind: DirectivePublishes, Key: Name{"a b.{id}", true}, Exchange: "events"},
		"evcatalog:ignore a.b -- billing does this":        {Kind: DirectiveIgnore, Key: Literal("a.b"), Reason: "billing does this"},
		`evcatalog:ignore a.b reason="not ours"`:           {Kind: DirectiveIgnore, Key: Literal("a.b"), Reason: "not ours"},
	} {
		if got, ok, err := ParseDirective(line); !ok || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v, %v", line, got, ok, err)
		}
	}
	for line, want := range map[string]string{
		"evcatalog:ignore a.b":           "needs a reason",
		"evcatalog:handles":              "needs a routing key",
		"evcatalog:handles queue=q":      "needs a routing key",
		"evcatalog:handles a exchange=x": "takes queue=",
		"evcatalog:publishes a.#":        "not a pattern",
		"evcatalog:handle a":             "not a directive",
	} {
		if _, _, err := ParseDirective(line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", line, err, want)
		}
	}
	if _, ok, _ := ParseDirective(" see evcatalog:handles for how"); ok {
		t.Error("prose was taken for a directive")
	}
}
