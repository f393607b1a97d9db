package preview

import (
	"cmp"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync/atomic"
)

// ownFolder holds what the preview adds. No site has it.
const ownFolder = "/.preview/"

type handler struct {
	current atomic.Pointer[snapshot]
	// built is closed after the first build, which requests wait for.
	built chan struct{}
}

func newHandler() *handler { return &handler{built: make(chan struct{})} }

func (h *handler) show(s *snapshot) {
	if h.current.Swap(s) == nil {
		close(h.built)
	}
}

// isLocal keeps out a web page that has pointed its own host name at this machine.
// Any port will do, as a tunnel changes it.
func isLocal(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cross-Origin-Resource-Policy", "same-origin") // or any page could load the search index as a script
	switch {
	case !isLocal(r.Host):
		http.Error(w, "evcatalog answers only as localhost or 127.0.0.1", http.StatusForbidden)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD")
		http.Error(w, "the site can only be read", http.StatusMethodNotAllowed)
	default:
		select {
		case <-h.built:
			h.current.Load().answer(w, r)
		case <-r.Context().Done():
		}
	}
}

func (s *snapshot) answer(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case ownFolder + "version":
		_, _ = io.WriteString(w, s.version)
		return
	case ownFolder + "reload.js", ownFolder + "banner.css":
		http.ServeFileFS(w, r, assets, "assets/"+path.Base(r.URL.Path))
		return
	}
	name, status := strings.TrimPrefix(r.URL.Path, "/"), http.StatusOK
	if strings.HasSuffix(r.URL.Path, "/") {
		name += "index.html"
	}
	content, found := s.files[name]
	if !found { // this page reloads too, as the next build may bring the real one
		if name, status = "missing.html", http.StatusNotFound; len(s.files) == 0 {
			name, status = "unbuilt.html", http.StatusServiceUnavailable
		}
		content, _ = assets.ReadFile("assets/" + name)
	}
	extension := path.Ext(name)
	if extension == ".html" {
		content = s.withAddition(content)
	}
	if extension == ".dot" { // systems take it for a Word template
		extension = ".txt"
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(extension), "text/plain; charset=utf-8"))
	w.WriteHeader(status)
	_, _ = w.Write(content)
}
