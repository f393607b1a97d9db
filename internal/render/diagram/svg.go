package diagram

import (
	"bytes"
	"context"
	"crypto/sha256"
	"regexp"
	"strconv"
)

// Renderer gives diagrams as SVG, and lays out each shape only once: most events' graphs
// differ in nothing but their words. The zero value is ready, for one goroutine.
type Renderer struct {
	layouts map[[sha256.Size]byte]*layout
	kept    int
}

// maxKept bounds the bytes of the layouts that are kept. It changes no result.
const maxKept = 32 << 20

// layout is an SVG with gaps, which are between its pieces.
type layout struct {
	pieces [][]byte
	// gaps holds the number of the stand-in that each piece but the last is followed by.
	gaps []int
}

// SVG draws a diagram. links may be nil.
func (r *Renderer) SVG(ctx context.Context, d *Diagram, links Links) ([]byte, error) {
	var words standIns
	shape := d.source(links, words.forLine, words.forURL)
	id := sha256.Sum256([]byte(shape))
	l := r.layouts[id]
	if l == nil {
		svg, err := layOut(ctx, shape)
		if err != nil {
			return nil, err
		}
		if l = cutAtStandIns(svg); r.layouts == nil {
			r.layouts = map[[sha256.Size]byte]*layout{}
		}
		if r.kept < maxKept {
			r.layouts[id], r.kept = l, r.kept+len(svg)
		}
	}
	return l.filled(words), nil
}

// standIn matches a line of text or a URL that is nothing but a stand-in.
var standIn = regexp.MustCompile(`>(\d{` + strconv.Itoa(fewestDigits) + `,})</text>|href="(\d+)"`)

func cutAtStandIns(svg []byte) *layout {
	l, done := &layout{}, 0
	for _, match := range standIn.FindAllSubmatchIndex(svg, -1) {
		start, end := max(match[2], match[4]), max(match[3], match[5])
		number, _ := strconv.Atoi(string(svg[start:end]))
		l.pieces, l.gaps, done = append(l.pieces, svg[done:start]), append(l.gaps, number), end
	}
	l.pieces = append(l.pieces, svg[done:])
	return l
}

func (l *layout) filled(words standIns) []byte {
	var svg bytes.Buffer
	for i, number := range l.gaps {
		svg.Write(l.pieces[i])
		svg.WriteString(words[number])
	}
	svg.Write(l.pieces[len(l.gaps)])
	return svg.Bytes()
}
