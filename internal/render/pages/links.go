package pages

import (
	"html/template"
	"net/url"
	"strings"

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

const asKey = ` class="key"`

// HTML gives the link. A template for it would cost several times as much, and pages are mostly links.
func (k link) HTML() template.HTML { return k.styled("") }

func (k link) styled(attribute string) template.HTML {
	const long = 40
	text := template.HTMLEscapeString(k.Text)
	if len(text) > long && attribute == asKey { // it will wrap, best between its words
		text = strings.ReplaceAll(text, ".", ".<wbr>")
	}
	if k.URL == "" {
		return template.HTML("<span" + attribute + ">" + text + "</span>")
	}
	return template.HTML("<a" + attribute + ` href="` + template.HTMLEscapeString(k.URL) + `">` + text + "</a>")
}

func (l *linker) url(path string) string { return l.root + path + ".html" }

func (l *linker) toService(name string) link {
	if l.service[name] == nil {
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
	case diagram.Domain:
		return link{n.Name, l.url(domainPath(n.Name))}
	default:
		return link{Text: n.Name}
	}
}

func (l *linker) node(n diagram.Node) string { return l.toNode(n).URL }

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
