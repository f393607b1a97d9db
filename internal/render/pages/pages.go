// Package pages renders a catalogue as a static site. It decides nothing.
//
// Each kind of page has a file here that gathers what it shows, and a template of the same name.
package pages

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"runtime"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/internal/render/publish"
	assets "github.com/evcatalog/evcatalog/site"
)

// page is one HTML file. What it shows is gathered only when it is written.
type page struct {
	// path has no extension.
	path, template string
	title, section string
	// draw gives its graph, and drawChain that of the events before and after it.
	draw, drawChain func() *diagram.Diagram
	gather          func(*linker) view
}

// view is what a template gets: a struct of its own that embeds frame.
type view interface{ common() *frame }

// frame is what every page has.
type frame struct {
	Title string
	// Section is the list that the page belongs to.
	Section      string
	Graph, Chain *figure
}

func (f *frame) common() *frame { return f }

type figure struct {
	SVG            template.HTML
	Title, Omitted string
	Legend         []diagram.Symbol
	Width          int
	// File is the name of the .dot and .svg files, without the extension.
	File string
	dot  string
	svg  []byte
}

// Lookups answers what pages show and a catalogue does not hold. It is asked from several goroutines.
type Lookups interface {
	// OnRejection follows a delivery that its consumer rejects.
	OnRejection(catalog.Receipt) []catalog.DeadLettering
	// VerdictsForKey and VerdictsForAnyKey give what "route" would say of an event's key, and of any other that reaches a queue.
	VerdictsForKey(*catalog.Event) []catalog.Receipt
	VerdictsForAnyKey(catalog.Ref) []catalog.KeyVerdicts
	// SourceLink gives the URL of a position, or "" if there is none.
	SourceLink(catalog.At) string
}

// Write renders every file of the site, on every core. It makes one call of write at a time.
func Write(ctx context.Context, c *catalog.Catalog, lookups Lookups, write publish.WriteFunc, progress func(string)) error {
	s, write := newSite(c, lookups), inTurn(write)
	all := s.pages()
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	// Graphs are drawn here, in order, so that what Graphviz has done before never depends on timing.
	var graphs diagram.Renderer
	for i := 0; i < len(all) && stopped.Err() == nil; i++ {
		progress(fmt.Sprintf("writing pages: %d of %d", i+1, len(all)))
		p := all[i]
		graph, err := s.draw(ctx, p.path, p.draw, &graphs)
		chain, chainErr := s.draw(ctx, p.path+chainSuffix, p.drawChain, &graphs)
		if err = cmp.Or(err, chainErr); err != nil {
			return cmp.Or(group.Wait(), err)
		}
		group.Go(func() error { return s.writePage(p, graph, chain, write) })
	}
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	return cmp.Or(s.writeForwards(all, write), s.writeData(write))
}

func inTurn(write publish.WriteFunc) publish.WriteFunc {
	var turn sync.Mutex
	return func(path string, content []byte) error {
		turn.Lock()
		defer turn.Unlock()
		return write(path, content)
	}
}

func (s *site) writePage(p page, graph, chain *figure, write publish.WriteFunc) error {
	l, err := s.linkerAt(strings.Count(p.path, "/"))
	if err != nil {
		return err
	}
	var v view = &frame{}
	if p.gather != nil {
		v = p.gather(l)
	}
	f := v.common()
	f.Title, f.Section, f.Graph, f.Chain = p.title, p.section, graph, chain
	// A graph's files lie beside the page, so that the same links serve both.
	for _, drawn := range []*figure{graph, chain} {
		if drawn == nil {
			continue
		}
		file := path.Join(path.Dir(p.path), drawn.File)
		if err := cmp.Or(write(file+".dot", []byte(drawn.dot)), write(file+".svg", drawn.svg)); err != nil {
			return err
		}
	}
	var html bytes.Buffer
	if err := l.templates.ExecuteTemplate(&html, p.template+".html", v); err != nil {
		return err
	}
	return write(p.path+".html", html.Bytes())
}

// draw gives nil for a page that has no graph.
func (s *site) draw(ctx context.Context, file string, compose func() *diagram.Diagram, graphs *diagram.Renderer) (*figure, error) {
	if compose == nil {
		return nil, nil
	}
	l, err := s.linkerAt(strings.Count(file, "/"))
	d := compose()
	if err != nil || d.Empty() {
		return nil, err
	}
	svg, err := graphs.SVG(ctx, d, l)
	if err != nil {
		return nil, err
	}
	f := &figure{
		SVG:   template.HTML(diagram.ForPage(svg)), // the labels are escaped
		Title: d.Title, Omitted: d.Omitted(), Legend: d.Legend(), File: path.Base(file), dot: d.DOT(l), svg: svg,
	}
	_, rest, _ := bytes.Cut(svg, []byte(` width="`))
	width, _, _ := bytes.Cut(rest, []byte(`"`))
	f.Width, _ = strconv.Atoi(string(width))
	return f, nil
}

// writeCatalog leaves out the indentation of a catalogue that is too long for anyone to read, as that is two fifths of it.
func (s *site) writeCatalog(write publish.WriteFunc) error {
	const longestIndented = 2 << 20
	var compact, indented bytes.Buffer
	encoder := json.NewEncoder(&compact)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(s.Catalog); err != nil {
		return err
	}
	if compact.Len() > longestIndented {
		return write("catalog.json", compact.Bytes())
	}
	if err := json.Indent(&indented, compact.Bytes(), "", "  "); err != nil {
		return err
	}
	return write("catalog.json", indented.Bytes())
}

func (s *site) writeData(write publish.WriteFunc) error {
	if err := s.writeCatalog(write); err != nil {
		return err
	}
	top := &linker{site: s}
	if err := writeScript(write, "search-index.js", "evcatalogIndex", top.searchIndex()); err != nil {
		return err
	}
	if err := writeScript(write, "routes.js", "evcatalogRoutes", top.routes()); err != nil {
		return err
	}
	if err := write("assets/style.css", assets.Style()); err != nil {
		return err
	}
	return fs.WalkDir(assets.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := assets.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return write(path.Join("assets", name), content)
	})
}
