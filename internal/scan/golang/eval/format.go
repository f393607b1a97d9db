package eval

import (
	"fmt"
	"go/token"
	"go/types"
	"regexp"
	"strconv"
	"strings"
)

// callFormat makes a call of package fmt, or gives nil.
func (lib *standardLibrary) callFormat(t target, c *call) value {
	args := c.args
	if items, ok := lib.knownItems(c.arg(len(args) - 1)); ok && c.spread {
		args = append(args[:len(args)-1:len(args)-1], items...)
	}
	switch {
	case t.name == "Errorf":
		return failure{}
	case t.name == "Sprintf" && len(args) > 0:
		return lib.format(c.pos, args[0], args[1:])
	case t.name == "Sprint":
		pieces := make([]value, len(args))
		for i, arg := range args {
			pieces[i] = lib.printed(arg, "%v", c.pos)
		}
		return lib.concat(c.pos, pieces...)
	case t.name == "Fprintf" && len(args) > 1:
		if p, ok := args[0].(pointer); ok {
			lib.write(p, lib.format(c.pos, args[1], args[2:]), c.pos)
			return null{}
		}
	}
	return nil
}

var verb = regexp.MustCompile(`%([-+# 0-9.]*)(?:\[(\d+)\])?([a-zA-Z%])`)

func (lib *standardLibrary) format(pos token.Pos, format value, args []value) value {
	return lib.each(format, func(format value) value {
		spelled := lib.asText(format, pos)
		var pieces []value
		next := 0
		for i, p := range spelled.parts {
			if p.hole != nil && i > 0 && unfinishedVerb.MatchString(spelled.parts[i-1].text) { // "%0" + width + "x"
				u := lib.lost(pos, "its format is made at run time", types.Typ[types.String])
				u.carries = lib.carried(args...)
				return u
			} else if p.hole != nil {
				pieces = append(pieces, p.hole)
				continue
			}
			done := 0
			for _, at := range verb.FindAllStringSubmatchIndex(p.text, -1) {
				pieces = append(pieces, spelled.become(p.text[done:at[0]]))
				if done = at[1]; at[4] >= 0 {
					position, _ := strconv.Atoi(p.text[at[4]:at[5]])
					next = position - 1
				}
				if letter := p.text[at[6]:at[7]]; letter == "%" {
					pieces = append(pieces, plainText("%"))
				} else {
					pieces = append(pieces, lib.printed((&call{pos: pos, args: args}).arg(next), "%"+p.text[at[2]:at[3]]+letter, pos))
					next++
				}
			}
			pieces = append(pieces, spelled.become(p.text[done:]))
		}
		return lib.concat(pos, pieces...)
	})
}

// printed gives what a verb prints for v.
func (lib *standardLibrary) printed(v value, verb string, pos token.Pos) value {
	const longestVerb = 5
	return lib.each(v, func(v value) value {
		typ := lib.typeOf(v)
		if verb == "%T" && typ != nil {
			return lib.written(types.TypeString(typ, (*types.Package).Name), pos)
		}
		if _, stringer := lib.findMember(typ, "String", nil).object.(*types.Func); stringer && (verb == "%s" || verb == "%v") {
			return lib.apply(lib.methodOf(v, "String", pos), &call{pos: pos})
		}
		if n, ok := v.(number); ok && len(verb) <= longestVerb {
			return plainText(fmt.Sprintf(verb, n.n))
		}
		if u, ok := v.(*unknown); ok && verb == "%T" {
			return u.derived("type", nil)
		}
		return v
	})
}

// bufferContent is the field in which a buffer or a builder keeps what was written.
const bufferContent = "·content"

var bufferType = types.NewNamed(types.NewTypeName(token.NoPos, types.NewPackage("bytes", "bytes"), "Buffer", nil), types.Typ[types.Invalid], nil)

func (lib *standardLibrary) buffered(p pointer) value {
	if v := lib.peek(p.to(bufferContent)); v != nil {
		if _, isRecord := lib.peek(p).(*record); isRecord {
			return lib.narrow(v)
		}
	}
	return null{}
}

func (lib *standardLibrary) write(p pointer, v value, pos token.Pos) {
	// Each write that may or may not happen doubles the contents that a buffer can have.
	const maxContents = 64
	contents := lib.buffered(p)
	if len(alternativesOf(contents)) > maxContents {
		u := lib.lost(pos, "it is built from too many optional pieces to follow", types.Typ[types.String])
		u.carries = lib.carried(contents, v)
		lib.overwrite(p.cell, lib.updated(p.cell.value, p.to(bufferContent).path, func(value) value { return u }))
		return
	}
	lib.store(p.to(bufferContent), lib.each(contents, func(before value) value {
		if before == (null{}) {
			return v
		}
		return lib.concat(pos, before, v)
	}))
}

func (lib *standardLibrary) callBuffer(t target, c *call) value {
	p, ok := t.receiver.(pointer)
	if !ok {
		return nil
	}
	switch t.name {
	case "WriteString", "Write":
		lib.write(p, c.arg(0), c.pos)
	case "WriteByte", "WriteRune":
		char := c.arg(0)
		if n, ok := char.(number); ok {
			char = plainText(string(rune(n.n)))
		}
		lib.write(p, char, c.pos)
	case "String", "Bytes":
		if content := lib.buffered(p); content != (null{}) {
			return lib.nonNil(content)
		}
		return lib.lost(c.pos, "the buffer is filled by code that has no source here", nil)
	default:
		return nil
	}
	return tupleOf(lib.lost(c.pos, "it is a count of bytes", nil), null{})
}

var templateAction = regexp.MustCompile(`\{\{-?\s*(.*?)\s*-?\}\}`)

// callTemplate fills in the "{{.Field}}" actions of a text/template.
func (lib *standardLibrary) callTemplate(t target, c *call) value {
	switch t.name {
	case "Must":
		return c.arg(0)
	case "Parse":
		return &unknown{kind: result, pkg: t.pkg, name: t.name, pos: c.pos, holds: c.arg(0), variable: lib.space.NewVar(nil)}
	case "Option", "Funcs":
		return t.receiver
	}
	out, ok := c.arg(0).(pointer)
	if t.name != "Execute" || t.holds == nil || !ok {
		return nil
	}
	lib.write(out, lib.each(t.holds, func(source value) value {
		s, known := literal(source)
		if !known {
			return source
		}
		var pieces []value
		done := 0
		for _, at := range templateAction.FindAllStringSubmatchIndex(s, -1) {
			v := c.arg(1)
			for name := range strings.FieldsFuncSeq(s[at[2]:at[3]], isDot) {
				if fields, isMap := v.(table); isMap {
					v, _ = lib.lookUp(fields, plainText(name), c.pos)
				} else {
					v = lib.fieldOf(v, name, c.pos)
				}
			}
			pieces, done = append(pieces, source.(*text).become(s[done:at[0]]), v), at[1]
		}
		return lib.concat(c.pos, append(pieces, source.(*text).become(s[done:]))...)
	}), c.pos)
	return null{}
}

var unfinishedVerb = regexp.MustCompile(`(^|[^%])%[-+#0-9.]*$`)
