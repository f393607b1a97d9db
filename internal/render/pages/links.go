package pages

import (
	"html/template"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/render/diagram"
	"github.com/evcatalog/evcatalog/templates"
)

// linker makes the links of the pages that lie equally deep, with templates that call it.
type linker struct {
	*site
	root      string
	templates *template.Template
}

func (s *site) linkerAt(depth int) (l *linker, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if l = s.linkers[depth]; l == nil {
		l = &linker{site: s, root: strings.Repeat("../", depth)}
		l.templates, err = template.New("").Funcs(l.functions()).ParseFS(templates.Files, "*.html")
		s.linkers[depth] = l
	}
	return l, err
}

// link is a name, and the URL of its page if it has one.
type link struct{ Text, URL string }

const asKey, asPlace = ` class="key"`, ` class="at"`

// HTML gives the link. A template for it would cost several times as much, and pages are mostly links.
func (k link) HTML() template.HTML { return k.styled("") }

func (k link) styled(attribute string) template.HTML {
	text := breakable(k.Text, betweenWords)
	if attribute == asPlace && k.URL != "" { // the style sheet shortens it, as the link has all of it
		text = template.HTMLEscapeString(k.Text)
	} else if attribute == asPlace {
		text = breakable(k.Text, betweenFolders)
	}
	if k.URL == "" {
		return template.HTML("<span" + attribute + ">" + text + "</span>")
	}
	return template.HTML("<a" + attribute + ` href="` + template.HTMLEscapeString(k.URL) + `">` + text + "</a>")
}

// The characters after which a name, or a path, may wrap.
const betweenWords, betweenFolders = "./_\\-", "/"

// breakable escapes a name, and lets a long one wrap after some characters. The style sheet breaks a word only where it is wider than its box.
func breakable(name, separators string) string {
	// Each break costs bytes on every page, so short words stay together.
	const longestWhole, shortest, longest = 28, 8, 32
	if len(name) <= longestWhole {
		return template.HTMLEscapeString(name)
	}
	var html strings.Builder
	for name != "" {
		end := min(len(name), shortest)
		for end < len(name) && (strings.IndexByte(separators, name[end-1]) < 0 && end < longest || !utf8.RuneStart(name[end]) || inLineNumber(name[end:])) {
			end++
		}
		if html.WriteString(template.HTMLEscapeString(name[:end])); end < len(name) && name[end-1] != '-' { // a hyphen is a break by itself
			html.WriteString("<wbr>")
		}
		name = name[end:]
	}
	return html.String()
}

// inLineNumber reports whether the rest of a name is all or a part of the ":12" that ends a place.
func inLineNumber(rest string) bool { return len(rest) < 8 && strings.Trim(rest, ":0123456789") == "" }

func (l *linker) url(path string) string { return l.root + path + ".html" }

func (l *linker) toService(name string) link {
	if l.Service[name] == nil {
		return link{Text: name}
	}
	return link{name, l.url(servicePath(name))}
}

func (l *linker) toEvent(e catalog.EventRef) link { return link{e.Title(), l.url(eventPath(e))} }

func (l *linker) toQueue(vhost, name string) link {
	if ref := (catalog.Ref{Vhost: vhost, Name: name}); l.Queue[ref] != nil {
		return link{name, l.url(queuePath(ref))}
	}
	return link{Text: name}
}

func (l *linker) toExchange(vhost, name string) link {
	if ref := (catalog.Ref{Vhost: vhost, Name: name}); l.Exchange[ref] != nil {
		return link{catalog.ExchangeTitle(name), l.url(exchangePath(ref))}
	}
	return link{Text: catalog.ExchangeTitle(name)}
}

func (l *linker) toNode(n diagram.Node) link {
	switch n.Kind {
	case diagram.Publisher, diagram.Consumer, diagram.Service:
		return l.toService(n.Name)
	case diagram.Queue:
		return l.toQueue(n.Vhost, n.Name)
	case diagram.Exchange:
		return l.toExchange(n.Vhost, n.Name)
	case diagram.Event:
		return l.toEvent(n.Of)
	case diagram.Domain:
		return link{n.Name, l.url(domainPath(n.Name))}
	default:
		return link{Text: n.Name}
	}
}

// Node implements diagram.Links.
func (l *linker) Node(n diagram.Node) string { return l.toNode(n).URL }

// Flow implements diagram.Links. site/filter.js reads the address.
func (l *linker) Flow(from, to diagram.Node) string {
	query := url.Values{}
	for end, n := range map[string]diagram.Node{"from": from, "to": to} {
		switch q := l.Queue[n.Ref]; {
		case n.Kind == diagram.Outside:
			return l.Node(from) + "#publishes"
		case n.Kind == diagram.Queue && q != nil && len(q.Consumers) > 0:
			return l.Node(n) + "#events"
		case n.Kind == diagram.Domain:
			query.Set(end+"-domain", n.Name)
		default:
			query.Set(end, l.toNode(n).Text)
		}
	}
	return l.url("events") + "?" + query.Encode()
}

// Bindings implements diagram.Links.
func (l *linker) Bindings(from, to diagram.Node) string {
	switch {
	case to.Kind == diagram.Event:
		return l.Node(to) + "#causes"
	case to.Kind == diagram.Queue && l.Node(to) != "":
		return l.Node(to) + "#bindings"
	case from.Kind == diagram.Exchange && l.Node(from) != "":
		return l.Node(from) + "#bindings"
	case from.Kind == diagram.Publisher && l.Node(from) != "":
		return l.Node(from) + "#publishes"
	}
	return ""
}

// toReceiver gives a delivery's service or, with none in sight, its queue.
func (l *linker) toReceiver(r catalog.Receipt) link { return l.toNode(diagram.Receiver(r)) }

func (s *site) toSource(at catalog.At) link {
	if at.IsZero() {
		return link{Text: at.FileLine()}
	}
	return link{at.FileLine(), s.lookups.SourceLink(at)}
}

// managementURL gives the page of a queue or an exchange in the broker's UI, if it can be there.
func (s *site) managementURL(list string, ref catalog.Ref, origins catalog.Origins, template bool) string {
	if s.ManagementURL == "" || template || !s.BrokerReadAt.IsZero() && !origins.Has(catalog.FromBroker) {
		return ""
	}
	if ref.Name == "" {
		ref.Name = "amq.default"
	}
	return s.ManagementURL + "/#/" + list + "/" + url.PathEscape(ref.Vhost) + "/" + url.PathEscape(ref.Name)
}
