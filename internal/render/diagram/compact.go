package diagram

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// compact makes Graphviz's SVG smaller, as a site holds each graph twice. It leaves no prologue.
func compact(svg []byte) []byte {
	_, body, _ := bytes.Cut(svg, []byte("<svg"))
	body = inPoints.ReplaceAll(needless.ReplaceAll(body, nil), []byte(` width="$1" height="$2"`))
	body = coordinates.ReplaceAllFunc(body, func(attribute []byte) []byte { return withLines(fraction.ReplaceAllFunc(attribute, rounded)) })
	return []byte(`<svg font-family="Helvetica,Arial,sans-serif" text-anchor="middle"` + tighter.Replace(string(body)))
}

// rounded gives a number to the nearest pixel.
func rounded(number []byte) []byte {
	exact, _ := strconv.ParseFloat(string(number), 64) // fraction has matched it
	return strconv.AppendInt(nil, int64(math.Round(exact)), 10)
}

// withLines writes the straight parts of a path as lines. Graphviz gives each as a curve, with three points in place of one.
func withLines(attribute []byte) []byte {
	start, curves, isPath := bytes.Cut(bytes.TrimSuffix(attribute, []byte(`"`)), []byte("C"))
	points := bytes.Fields(curves)
	if !isPath || len(points)%3 != 0 || bytes.ContainsAny(curves, "CML") {
		return attribute
	}
	path, at := bytes.Clone(start), start[bytes.IndexByte(start, 'M')+1:]
	for curve := range slices.Chunk(points, 3) {
		if bytes.Equal(curve[0], at) && bytes.Equal(curve[1], curve[2]) {
			path = append(append(path, 'L'), curve[2]...)
		} else {
			path = append(append(path, 'C'), bytes.Join(curve, []byte(" "))...)
		}
		at = curve[2]
	}
	return append(path, '"')
}

// ForPage leaves out of an SVG what a page's style sheet sets anyway.
func ForPage(svg []byte) string {
	var page strings.Builder
	for {
		before, rest, found := bytes.Cut(svg, []byte(`="#`))
		if !found {
			page.Write(svg)
			return styled.Replace(page.String())
		}
		page.Write(before[:bytes.LastIndexByte(before, ' ')]) // only a fill or a stroke starts with #
		_, svg, _ = bytes.Cut(rest, []byte(`"`))
	}
}

var (
	// needless matches what would show "n0" to a reader, and what each text would repeat.
	// A label cannot match, as its quotes and angle brackets are escaped.
	needless = regexp.MustCompile(`(?m)^(<!-- .* -->|<title>.*</title>)\n| (id|font-family)="[^"]*"| text-anchor="middle"| xlink:title=" "`)
	// coordinates matches the attributes whose numbers are rounded.
	coordinates, fraction = regexp.MustCompile(` (points|d|x|y|font-size)="[^"]*"`), regexp.MustCompile(`-?\d+\.\d+`)
	tighter               = strings.NewReplacer(">\n", ">", "scale(1 1) rotate(0) ", "")
	// styled also names an arrow for a screen reader, as it may have no text.
	styled = strings.NewReplacer(` fill="none"`, "", ` font-size="13"`, "", ` font-size="12"`, "",
		" xlink:href=", " href=", " xlink:title=", " aria-label=")
	// inPoints matches the size, which is to be in pixels so that the text is as large as the page's.
	inPoints = regexp.MustCompile(`\A width="(\d+)pt" height="(\d+)pt"`)
)
