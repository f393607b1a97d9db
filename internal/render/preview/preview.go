// Package preview serves a site from memory, and rebuilds it when its sources change.
package preview

import (
	"bytes"
	"context"
	"errors"
	"maps"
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
	// Refresh writes the site with newer numbers, from what the last build has read. It reports false if the site has none.
	Refresh      func(context.Context, publish.WriteFunc) (bool, error)
	RefreshEvery time.Duration
	// Report hears of each build that changes what readers see.
	Report func(error)
}

// UnreadableError is the error of a build that has written a site all the same, without the code that it could not read.
type UnreadableError struct{ Reasons string }

func (e UnreadableError) Error() string { return e.Reasons }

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
	shown, failed := &snapshot{}, false
	// The stamp is taken before the build, so a change during one leads to another.
	for stamp, changed := source.Watched().stamp(), true; ctx.Err() == nil; {
		var mu sync.Mutex // pages may be written in parallel
		files, start := map[string][]byte{}, time.Now()
		write := func(path string, content []byte) error {
			mu.Lock()
			defer mu.Unlock()
			files[path] = bytes.Clone(content)
			return nil
		}
		var err error
		wrote := true
		if changed {
			err = source.Build(ctx, write)
		} else {
			wrote, err = source.Refresh(ctx, write)
		}
		if errors.As(err, &UnreadableError{}) {
			// A page that has gone with that code stays open, under the error, until the code is mended.
			kept := map[string][]byte{}
			maps.Copy(kept, shown.files)
			maps.Copy(kept, files)
			files = kept
		} else if err != nil {
			files = shown.files
		}
		if next := newSnapshot(files, err); wrote && next.version != shown.version && ctx.Err() == nil {
			shown = next
			if h.show(next); changed || failed != (err != nil) {
				source.Report(err)
			}
			failed = err != nil
		}
		// A large site must not keep a core busy.
		waiting, stop := context.WithTimeout(ctx, max(source.RefreshEvery, 5*time.Since(start)))
		next := awaitChange(waiting, source.Watched, stamp)
		stamp, changed = next, next != stamp
		stop()
	}
}
