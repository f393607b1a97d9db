package eval

import (
	"go/ast"
	"go/token"
	"go/types"
	"unicode"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/logic"
)

// A slice of bytes or runes that is being built up is kept as a text.

func isCharacter(t types.Type) bool {
	basic, ok := underlying(t).(*types.Basic)
	return ok && (basic.Kind() == types.Byte || basic.Kind() == types.Rune)
}

func (lib *standardLibrary) appendCharacters(e *ast.CallExpr, args []value) value {
	if _, isEncoded := args[0].(*encoded); isEncoded { // a newline after a payload
		return args[0]
	}
	pieces := make([]value, len(args))
	for i, arg := range args {
		pieces[i] = lib.each(arg, func(v value) value { return lib.charactersOf(v, e.Pos()) })
	}
	return lib.concat(e.Pos(), pieces...)
}

// charactersOf gives the string that a character, or a list of them, spells.
func (lib *standardLibrary) charactersOf(v value, pos token.Pos) value {
	if n, ok := v.(number); ok {
		return lib.written(string(rune(n.n)), pos)
	}
	items, known := lib.knownItems(v)
	if isList(v) && !known {
		return lib.lost(pos, "it is built from characters that are known only at run time", nil)
	} else if !known {
		return v
	}
	for i, item := range items {
		items[i] = lib.charactersOf(item, pos)
	}
	return lib.concat(pos, items...)
}

// runesOf gives the turns of a loop over a name, or nil if it is not one that is known.
func runesOf(t *text) (turns []entry) {
	const longestName = 255
	if s, ok := literal(t); ok && len(s) <= longestName {
		for i, r := range s {
			turns = append(turns, entry{when: logic.True, key: number{n: int64(i)}, value: number{n: int64(r)}})
		}
	}
	return turns
}

var (
	runeTests   = map[string]func(rune) bool{"IsUpper": unicode.IsUpper, "IsLower": unicode.IsLower, "IsDigit": unicode.IsDigit, "IsLetter": unicode.IsLetter}
	runeChanges = map[string]func(rune) rune{"ToLower": unicode.ToLower, "ToUpper": unicode.ToUpper}
)

func callUnicode(t target, c *call) value {
	r, known := c.arg(0).(number)
	if test := runeTests[t.name]; known && test != nil {
		return boolean{truthOf(test(rune(r.n)))}
	}
	if change := runeChanges[t.name]; known && change != nil {
		return number{n: int64(change(rune(r.n)))}
	}
	return nil
}

// position is where a string first or last occurs within a subject.
type position struct {
	within *unknown
	of     string
	last   bool
}

// cutAt gives "u[i+1:]" or "u[:i]" for the position i of a separator in u, or nil.
func (u *unknown) cutAt(low, high value) value {
	start, _ := low.(*unknown)
	end, _ := high.(*unknown)
	switch {
	case start != nil && start.position != nil && start.position.within == u && start.offset == int64(len(start.position.of)) && high == (null{}):
		if start.position.last {
			return u.edited(facts.Edit{Op: facts.EditWord, Text: start.position.of, Index: -1})
		}
		return u.edited(facts.Edit{Op: facts.EditFromWord, Text: start.position.of, Index: 1})
	case end != nil && end.position != nil && end.position.within == u && end.offset == 0 && low == (number{}):
		if end.position.last {
			return u.edited(facts.Edit{Op: facts.EditToWord, Text: end.position.of, Index: -1})
		}
		return u.edited(facts.Edit{Op: facts.EditWord, Text: end.position.of})
	}
	return nil
}
