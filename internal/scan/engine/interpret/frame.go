package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// frame is one running method or closure.
type frame struct {
	method *ir.Method
	this   Value
	// static is the class that the call was made on.
	static    *ir.Class
	variables map[string]*variable
	// captured is where a closure was made.
	captured, caller *frame
	depth            int
	at               facts.Position
	returned         []Alternative
	yielded          *List
	// widened is set once its path has forgotten a test, after which the ways that it returns on may overlap.
	widened bool
	// jumps holds the loops and switches that are running, innermost last.
	jumps []*jumps
	// label is for the next one to start.
	label string
	// acting is the call or the assignment that is being made.
	acting *ir.Node
	// tests is how often the message had been tested when the method was called, and receives is set if it was given all of it before any test.
	tests    int
	receives bool
}

type variable struct {
	value Value
	born  *logic.Cond
	// entry is the entry point that has made it, or 0 for a module's.
	entry int
	// declared is its type, and may be nil.
	declared *ir.Type
	// tested holds the value with the type that it has where an "instanceof" has held.
	tested []Alternative
}

// jumps collects the paths that leave a loop or a switch early.
type jumps struct {
	loop                    bool
	label                   string
	entry, broke, continued *logic.Cond
	results                 []Alternative
}

func (f *frame) lookup(name string) *variable {
	for ; f != nil; f = f.captured {
		if v := f.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

// outermost gives the frame of the method in which the running code is written.
func (f *frame) outermost() *frame {
	for f.method.Name == "" && f.captured != nil {
		f = f.captured
	}
	return f
}

func (m *Machine) declare(name string, v Value) {
	if m.frame.variables == nil {
		m.frame.variables = map[string]*variable{}
	}
	slot := &variable{value: v, born: m.path, entry: m.entry}
	if m.frame.variables[name] = slot; m.atTopLevel() && len(m.frame.jumps) == 0 {
		slot.entry = 0
	}
}

func (m *Machine) position(n *ir.Node) facts.Position { return m.frame.method.Class.File.Position(n) }

// origin is where a value was written.
type origin struct {
	frame *frame
	at    facts.Position
}

func (m *Machine) here() origin { return origin{m.frame, m.frame.at} }

func originOf(v Value) origin {
	switch v := v.(type) {
	case *Text:
		return v.origin
	case *Object:
		return v.origin
	}
	return origin{}
}

// Site gives the outermost running call that fixes a value, or the place where it was
// written if it came by way of a store. The trace leads from there to the current call.
func (m *Machine) Site(v Value) (evidence facts.Evidence) {
	from := originOf(v)
	running, fixing := m.runningFrames(from)
	if text, ok := v.(*Text); ok && text.Constant != nil {
		evidence.Trace = append(evidence.Trace, facts.Step{At: text.Constant.At, What: "declared as " + ConstantName(text.Constant)})
	}
	switch {
	case fixing >= 0:
		evidence.At = running[fixing].at
	case !from.at.IsZero():
		evidence.At, fixing = from.at, 0
		evidence.Trace = append(evidence.Trace, facts.Step{At: from.at, What: "written here, and kept for later"})
	default:
		evidence.At, fixing = m.frame.at, 0
	}
	for i := fixing; i > 0; i-- {
		evidence.Trace = append(evidence.Trace, facts.Step{At: running[i].at, What: "passed to " + methodName(running[i-1].method)})
	}
	evidence.Trace = append(evidence.Trace, facts.Step{At: m.frame.at, What: "reaches the framework"})
	return evidence
}

// runningFrames gives the calls in progress, innermost first, and the index of the one from which a value stems, or -1.
func (m *Machine) runningFrames(from origin) (running []*frame, fixing int) {
	for f := m.frame; f != nil; f = f.caller {
		if f.method.Body != nil {
			running = append(running, f)
		}
	}
	fixing = -1
	for f := from.frame; f != nil && fixing < 0; f = f.caller {
		fixing = slices.Index(running, f)
	}
	return running, fixing
}

// wasKept reports whether a value has come by way of a store.
func (m *Machine) wasKept(v Value) bool {
	_, fixing := m.runningFrames(originOf(v))
	return fixing < 0
}

func methodName(method *ir.Method) string {
	if method.Name == "" {
		return "a closure"
	}
	return method.Name
}

// ConstantName gives a constant as code outside its class names it.
func ConstantName(f *ir.Field) string {
	if f.Class.Kind == ir.Module {
		return f.Name
	}
	return strings.TrimPrefix(ownName(f.Class), ".") + f.Class.File.Language.MemberSeparator + f.Name
}

// ownName gives a class's name within its file.
func ownName(c *ir.Class) string {
	if c.File.Language.Dynamic {
		return strings.TrimPrefix(c.Name, c.File.Module.Name)
	}
	return ir.ShortName(c.Name)
}

// usedHere gives a constant or a setting as though it were written at the current place.
func (m *Machine) usedHere(v Value) Value {
	switch v := v.(type) {
	case *Text:
		used := *v
		used.origin = m.here()
		return &used
	case *Object:
		if v.Case != nil {
			used := *v
			used.origin = m.here()
			return &used
		}
	}
	return v
}

// PlaceOf gives where a text or an object was written, or the zero position.
func PlaceOf(v Value) facts.Position { return originOf(v).at }

// WrittenLike gives a text as though it were written where another value was.
func WrittenLike(text *Text, other Value) *Text {
	placed := *text
	placed.origin = originOf(other)
	return &placed
}

// WrittenAt gives a text that an annotation holds, and so no running code.
func WrittenAt(text *Text, at facts.Position) *Text {
	placed := *text
	placed.origin = origin{at: at}
	return &placed
}

// Unplaced gives a setting as a key that has no place of its own, so that the message fixes the publish. Null is the empty key.
func Unplaced(v Value) Value {
	if text, ok := v.(*Text); ok {
		copied := *text
		copied.origin = origin{}
		return &copied
	} else if Absent(v) {
		return Literal("")
	}
	return v
}
