package diagram

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// The colours are for the files. Within a page the classes select the theme's.
var nodeStyles = map[string]string{
	"service":  `style="rounded,filled" fillcolor="#e8effd" color="#4c6fd0"`,
	"domain":   `shape=tab style=filled fillcolor="#e8effd" color="#4c6fd0"`,
	"exchange": `shape=hexagon style=filled fillcolor="#fdf2dd" color="#b07614" margin="0.01,0.04"`,
	"queue":    `style=filled fillcolor="#e4f4f1" color="#2b8a7a"`,
	"event":    `style=filled fillcolor="#f1f3f7" color="#667085"`,
	"outside":  `style="rounded,dashed" color="#667085"`,
}

var edgeStyles = map[tone]string{
	uncertain: ` class=uncertain style=dashed`,
	failure:   ` class=failure style=dotted color="#7d5bb0" fontcolor="#6b479f"`,
	loop:      ` class=loop color="#b07614" fontcolor="#8a5a08" penwidth=1.8`,
	gap:       ` class=gap color="#c92a33" fontcolor="#c92a33" penwidth=2.4`,
}

// DOT gives the graph's source. links may be nil.
func (d *Diagram) DOT(links Links) string {
	asItIs := func(text string) string { return text }
	return d.source(links, asItIs, asItIs)
}

// source passes each line of a label through spellLine, and each URL through spellURL.
func (d *Diagram) source(links Links, spellLine, spellURL func(string) string) string {
	var dot strings.Builder
	layout := "rankdir=LR nodesep=0.3 ranksep=0.3"
	if d.downwards {
		layout = "nodesep=0.25 ranksep=0.45"
	}
	if omitted := d.Omitted(); omitted != "" {
		layout += ` label="\nLeft out: ` + omitted + `" fontname=Helvetica fontsize=12`
	}
	// Helvetica is the one font whose widths Graphviz knows without having it.
	fmt.Fprintf(&dot, `digraph evcatalog {
  graph [%s bgcolor=white pad=0.1]
  node [shape=box fontname=Helvetica fontsize=13 height=0.5 margin="0.16,0.08"]
  edge [fontname=Helvetica fontsize=12 color="#7a8497" fontcolor="#475064" arrowsize=0.7]
`, layout)
	for i, n := range d.nodes {
		fmt.Fprintf(&dot, "  n%d [%s", i, d.attributes(n, spellLine))
		if links != nil {
			if url := links.Node(n); url != "" {
				fmt.Fprintf(&dot, ` URL="%s" tooltip=" "`, spellURL(url))
			}
		}
		dot.WriteString("]\n")
	}
	for _, e := range d.edges {
		labels, abridged := d.shownLabels(e)
		url, opens := "", "bindings"
		if links != nil && e.flow {
			url, opens = links.Flow(e.from, e.to), "events"
		} else if links != nil && abridged {
			url = links.Bindings(e.from, e.to)
		}
		style := edgeStyles[e.tone]
		if url != "" {
			style += fmt.Sprintf(` URL="%s" tooltip="List these %s" labeltooltip=" "`, spellURL(url), opens)
		}
		var lines []string
		for _, label := range labels {
			for _, line := range d.wrap(label) {
				lines = append(lines, " "+line+" ") // or it touches the nodes and the edges beside it
			}
		}
		fmt.Fprintf(&dot, "  n%d -> n%d [label=%s%s]\n", d.ids[e.from], d.ids[e.to], quote(lines, spellLine), style)
	}
	dot.WriteString("}\n")
	return dot.String()
}

// shownLabels gives as much as an edge has room for. More lines would run into those of the next edge.
func (d *Diagram) shownLabels(e *edge) (labels []string, abridged bool) {
	noun := "key"
	if e.to.Kind == Event {
		noun = "service"
	}
	switch {
	case len(e.labels) > 1 && len(d.wrap(e.labels[0])) > 1:
		return []string{prose.Count(len(e.labels), noun)}, true
	case len(e.labels) > 2 && !d.unabridged:
		return []string{e.labels[0], fmt.Sprint("and ", len(e.labels)-1, " more")}, true
	}
	return e.labels, false
}

func (d *Diagram) attributes(n Node, spellLine func(string) string) string {
	lines, class := d.caption(n), n.Kind.noun()
	attributes := "label=" + quote(lines, spellLine) + " " + nodeStyles[class]
	if n == d.focus {
		attributes, class = attributes+" penwidth=2.4", class+" focus"
	}
	if q := d.index.Queue[n.Ref]; n.Kind == Queue && q != nil && q.Role != "" ||
		n.Kind == Exchange && d.index.Exchange[n.Ref] != nil && d.index.Exchange[n.Ref].DeadLetter {
		class += " failure"
	}
	if inches := widthOfOtherScripts(lines); inches > 0 {
		attributes += fmt.Sprintf(" width=%.2f", inches)
	}
	return attributes + ` class="` + class + `"`
}

func (d *Diagram) caption(n Node) []string {
	name, subtitle := n.Name, d.subtitles[n]
	if e := d.index.Exchange[n.Ref]; n.Kind == Exchange {
		if name = catalog.ExchangeTitle(n.Name); e != nil && n.Name != "" {
			subtitle = e.Type
		}
	} else if q := d.index.Queue[n.Ref]; n.Kind == Queue && q != nil {
		subtitle = string(q.Role)
	}
	if d.index.SeveralVhosts && n.Vhost != "" {
		subtitle = strings.TrimSpace(subtitle + " in " + n.Vhost)
	}
	if subtitle == "" {
		return d.wrap(name)
	}
	return append(d.wrap(name), d.wrap(subtitle)...)
}

// wrap breaks a long name after its separators, and cuts what is still too long.
func (d *Diagram) wrap(name string) (lines []string) {
	if d.unabridged {
		return []string{name}
	}
	const longestWhole, width, maxLines = 32, 26, 4
	rest := []rune(name)
	for len(rest) > width && (lines != nil || len(rest) > longestWhole) {
		if len(lines) == maxLines-1 {
			return append(lines, string(rest[:width-1])+"…")
		}
		end := width
		for i := width; i > width/3; i-- {
			if strings.ContainsRune("._-/: ", rest[i-1]) {
				end = i
				break
			}
		}
		lines, rest = append(lines, string(rest[:end])), rest[end:]
	}
	return append(lines, string(rest))
}

// widthOfOtherScripts gives the inches that a label needs if Graphviz, which knows only Latin letters, would guess.
func widthOfOtherScripts(lines []string) (inches float64) {
	for _, line := range lines {
		points, latin := 24.0, true
		for _, r := range line {
			if points, latin = points+8, latin && (r < unicode.MaxLatin1 || r == '…'); r >= '\u2e80' { // East Asian scripts are square
				points += 5
			}
		}
		if !latin {
			inches = max(inches, points/72)
		}
	}
	return inches
}

// escapes keeps a label literal: Graphviz reads backslash sequences and HTML entities in it.
var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quote(lines []string, spell func(string) string) string {
	escaped := make([]string, len(lines))
	for i, line := range lines {
		escaped[i] = escapes.Replace(strings.Map(func(r rune) rune {
			if !unicode.IsGraphic(r) {
				return unicode.ReplacementChar
			}
			return r
		}, spell(line)))
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
