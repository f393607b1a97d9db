package facts

import (
	"strconv"
	"strings"
)

// EditOp is one way of deriving a string from another.
type EditOp string

// The edits.
const (
	EditLower      EditOp = "lower"
	EditUpper      EditOp = "upper"
	EditTrimPrefix EditOp = "trim-prefix"
	EditTrimSuffix EditOp = "trim-suffix"
	// EditReplace replaces every Text with With.
	EditReplace EditOp = "replace"
	// EditWord splits on Text and takes word Index; -1 is the last.
	EditWord EditOp = "word"
	// EditFromWord splits on Text and keeps the words from Index on.
	EditFromWord EditOp = "from-word"
	// EditToWord splits on Text and keeps the words before Index.
	EditToWord EditOp = "to-word"
	// EditCount splits on Text and gives the number of words.
	EditCount EditOp = "count"
	// EditSkip drops the first Index bytes.
	EditSkip EditOp = "skip"
	// EditOr takes the field Text, with the path With, where the message lacks what was read so far. It changes no text.
	EditOr EditOp = "or"
)

// Edit is a step from a field of a message to the string that is tested.
type Edit struct {
	Op    EditOp `json:"op"`
	Text  string `json:"text,omitempty"`
	With  string `json:"with,omitempty"`
	Index int    `json:"index,omitempty"`
}

// Apply makes the edit. A word that does not exist is empty.
func (e Edit) Apply(s string) string {
	switch e.Op {
	case EditOr:
		return s
	case EditLower:
		return strings.ToLower(s)
	case EditUpper:
		return strings.ToUpper(s)
	case EditTrimPrefix:
		return strings.TrimPrefix(s, e.Text)
	case EditTrimSuffix:
		return strings.TrimSuffix(s, e.Text)
	case EditReplace:
		return strings.ReplaceAll(s, e.Text, e.With)
	case EditSkip:
		return s[min(max(e.Index, 0), len(s)):]
	case EditCount:
		return strconv.Itoa(strings.Count(s, e.Text) + 1)
	default:
		return e.pickWords(strings.Split(s, e.Text))
	}
}

func (e Edit) pickWords(words []string) string {
	i := e.Index
	if i < 0 {
		i += len(words)
	}
	switch {
	case i < 0:
		return ""
	case e.Op == EditToWord:
		return strings.Join(words[:min(i, len(words))], e.Text)
	case i >= len(words):
		return ""
	case e.Op == EditFromWord:
		return strings.Join(words[i:], e.Text)
	default:
		return words[i]
	}
}
