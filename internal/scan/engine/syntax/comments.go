package syntax

import (
	"regexp"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var commentMarker = regexp.MustCompile(`^\s*(/\*+|//+|#|\*+/?) ?|\s*\*+/\s*$`)

// Lines gives a comment's lines without their markers.
func (n *Node) Lines() []string {
	lines := strings.Split(n.Text, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(commentMarker.ReplaceAllString(line, ""), " \t\r")
	}
	return lines
}

// Doc gives the text of the comments right above a declaration, without directives.
func (n *Node) Doc() string {
	var lines []string
	for below, c := n, n.Comment; c != nil && c.LastLine+1 >= below.Line; below, c = c, c.Comment {
		var own []string
		for _, line := range c.Lines() {
			if !strings.Contains(line, "evcatalog:") {
				own = append(own, line)
			}
		}
		lines = append(own, lines...)
	}
	return facts.WithoutPasswords(strings.TrimSpace(strings.Join(lines, "\n")))
}

// EndOfNext gives the last line of the outermost node that starts first after a line, or that line.
func (t Tree) EndOfNext(line int32) int32 {
	for n := t.Root; n != nil; {
		var inner *Node
		for _, child := range n.Children {
			if child.Line > line {
				return child.LastLine
			} else if child.LastLine > line {
				inner = child
				break
			}
		}
		n = inner
	}
	return line
}
