package diagram

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"github.com/goccy/go-graphviz"

	"github.com/evcatalog/evcatalog/internal/base/postponed"
)

// The embedded Graphviz corrupts its output when used in parallel, even across
// instances, so there is one, under one lock.
var (
	engineLock sync.Mutex
	engine     *graphviz.Graphviz
)

// layOut gives a graph as SVG. The result has no prologue, so it serves as a file and inside HTML.
func layOut(ctx context.Context, dot string) ([]byte, error) {
	engineLock.Lock()
	defer engineLock.Unlock()
	if engine == nil {
		withOwnCache(postponed.Graphviz)
		started, err := graphviz.New(context.WithoutCancel(ctx))
		if err != nil {
			return nil, fmt.Errorf("starting Graphviz: %w", err)
		}
		engine = started
	}
	graph, err := graphviz.ParseBytes([]byte(dot))
	if err != nil {
		return nil, fmt.Errorf("parsing a graph: %w", err)
	}
	defer graph.Close()
	var svg bytes.Buffer
	if err := engine.Render(ctx, graph, graphviz.SVG, &svg); err != nil {
		return nil, fmt.Errorf("laying out a graph: %w", err)
	}
	return compact(svg.Bytes()), nil
}

// withOwnCache starts Graphviz with its compiled code in the user's cache folder, or in none. The library keeps it at
// a fixed place in the temporary folder, which it takes from the environment, and panics if another user owns that.
func withOwnCache(start func()) {
	const variable = "TMPDIR"
	if before, set := os.LookupEnv(variable); set {
		defer os.Setenv(variable, before)
	} else {
		defer os.Unsetenv(variable)
	}
	os.Setenv(variable, cacheFolder())
	start()
}

// cacheFolder gives one that can be written to, or else a path under which nothing can be made.
func cacheFolder() string {
	dir, err := os.UserCacheDir()
	if dir = filepath.Join(dir, "evcatalog"); err != nil || os.MkdirAll(dir, 0o700) != nil {
		return os.DevNull
	}
	probe, err := os.MkdirTemp(dir, "")
	if err != nil {
		return os.DevNull
	}
	os.Remove(probe)
	return dir
}
