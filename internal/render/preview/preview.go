// Package preview serves a site from memory, and rebuilds it when its sources change.
package preview

import (
	"bytes"
	"context"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/evcatalog/evcatalog/internal/render/publish"
)

// Source is what a site is made from.
type Source struct {
	// Watched is asked at every look, as a change to the configuration changes it.
	Watched func() Watched
	// Build's error is shown to readers, so it must hold no secret.
	Build func(context.Context, publish.WriteFunc) error
	// Report hears of each build that changes what readers see.
	Report func(error)
}

// Serve answers on the listener until ctx ends.
func Serve(ctx context.Context, listener net.Listener, source Source) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	h := newHandler()
	server := &http.Server{Handler: h, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	// Nothing waits for a build: it leaves nothing to clear up, and may be deep in a layout.
	go keepBuilt(ctx, source, h)
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func keepBuilt(ctx context.Context, source Source, h *handler) {
	shown := &snapshot{}
	// The stamp is taken before the build, so a change during one leads to another.
	for stamp := source.Watched().stamp(); ; stamp = awaitChange(ctx, source.Watched, stamp) {
		if ctx.Err() != nil {
			return
		}
		var mu sync.Mutex // pages may be written in parallel
		files := map[string][]byte{}
		err := source.Build(ctx, func(path string, content []byte) error {
			mu.Lock()
			defer mu.Unlock()
			files[path] = bytes.Clone(content)
			return nil
		})
		if err != nil {
			files = shown.files
		}
		if next := newSnapshot(files, err); next.version != shown.version && ctx.Err() == nil {
			shown = next
			h.show(next)
			source.Report(err)
		}
	}
}
