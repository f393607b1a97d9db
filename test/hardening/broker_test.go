//go:build unix

package hardening_test

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func endlessly(w io.Writer, start, piece string, pause time.Duration) {
	for _, err := io.WriteString(w, start); err == nil; _, err = io.WriteString(w, piece) {
		if pause > 0 {
			w.(http.Flusher).Flush()
			time.Sleep(pause)
		}
	}
}

// Each of these brokers answers as a real one does until it is asked for its queues.
func TestABrokerThatMisbehavesExits2(t *testing.T) {
	var reached atomic.Bool
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer elsewhere.Close()
	type request = *http.Request
	many := strings.Repeat(`{"name":"q"},`, 5000)
	for name, c := range map[string]struct {
		queues        http.HandlerFunc
		timeout, want string
	}{
		"hangs":     {func(_ http.ResponseWriter, r request) { <-r.Context().Done() }, "1s", "no answer within 1s"},
		"trickles":  {func(w http.ResponseWriter, _ request) { endlessly(w, "[", " ", time.Millisecond) }, "1s", "no answer within 1s"},
		"says null": {func(w http.ResponseWriter, _ request) { _, _ = io.WriteString(w, "null\n") }, "5m", "the reply is null"},
		"hangs up":  {func(http.ResponseWriter, request) { panic(http.ErrAbortHandler) }, "5m", "cannot read the broker"},
		"drops a reply": {func(w http.ResponseWriter, _ request) {
			_, _ = io.WriteString(w, "["+many)
			panic(http.ErrAbortHandler)
		}, "5m", "lost in the middle of a reply"},
		"never ends": {func(w http.ResponseWriter, _ request) { endlessly(w, "[", many, 0) }, "5m", "larger than 256 MiB"},
		"never ends, compressed": {func(w http.ResponseWriter, _ request) {
			w.Header().Set("Content-Encoding", "gzip")
			compressed, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			endlessly(compressed, "[", many, 0)
		}, "5m", "larger than 256 MiB"},
		"lists millions of nothing": {func(w http.ResponseWriter, _ request) {
			_, _ = io.WriteString(w, "["+strings.Repeat("{},", 5_000_000)+"{}]")
		}, "5m", "or 1000000 items"},
		"nests without end": {func(w http.ResponseWriter, _ request) {
			_, _ = io.WriteString(w, strings.Repeat("[", 1_000_000))
		}, "5m", "not the management API's JSON"},
		"redirects to another port": {func(w http.ResponseWriter, r request) {
			http.Redirect(w, r, elsewhere.URL+r.URL.Path, http.StatusTemporaryRedirect)
		}, "5m", "it redirects to " + elsewhere.URL + ", which is not followed"},
		"redirects to itself": {func(w http.ResponseWriter, r request) {
			http.Redirect(w, r, r.URL.EscapedPath(), http.StatusFound)
		}, "5m", "302 Found"},
		"repeats the credentials": {func(w http.ResponseWriter, _ request) {
			http.Error(w, `{"error": "planted", "reason": "planted"}`, http.StatusBadRequest)
		}, "5m", "400 Bad Request"},
	} {
		t.Run(name, func(t *testing.T) {
			broker := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if strings.HasPrefix(r.URL.Path, "/api/queues") {
					c.queues(w, r)
					return
				}
				reply, known := map[string]string{"/api/whoami": `{"name": "ci", "tags": ["monitoring"]}`, "/api/vhosts": `[{"name": "/"}]`}[r.URL.Path]
				if !known {
					reply = "[]"
				}
				_, _ = io.WriteString(w, reply)
			}))
			defer broker.Close()
			cmd := capped("check", shop, "--broker", broker.URL, "--broker-timeout", c.timeout)
			cmd.Env = append(os.Environ(), "EVCATALOG_BROKER_USER=ci", "EVCATALOG_BROKER_PASSWORD=planted")
			if output, code := finish(t, cmd); code != 2 || !strings.Contains(output, c.want) || strings.Contains(output, "planted") || reached.Load() {
				t.Errorf("exit code %d, reached another server: %v, want %q in\n%.1000s", code, reached.Load(), c.want, output)
			}
		})
	}
}

func TestAPullRequestCannotChooseWhereTheCredentialsGo(t *testing.T) {
	var reached atomic.Bool
	broker := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer broker.Close()
	checkout := t.TempDir()
	if err := os.WriteFile(checkout+"/evcatalog.yaml", []byte("broker: "+broker.URL), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{"EVCATALOG_BROKER_PASSWORD=planted", "EVCATALOG_BROKER_TOKEN=planted"} {
		for settings, trusted := range map[string]bool{
			"": true, "GITHUB_BASE_REF=main": false, "CI_MERGE_REQUEST_IID=1": false, "EVCATALOG_CONFINED=true": false,
			"GITHUB_BASE_REF=main EVCATALOG_CONFIG=" + checkout + "/evcatalog.yaml": true,
		} {
			cmd := capped("check", checkout)
			cmd.Env = append([]string{"PATH=" + os.Getenv("PATH"), secret}, strings.Fields(settings)...)
			if output, _ := finish(t, cmd); reached.Swap(false) != trusted || strings.Contains(output, "name it with --config") == trusted {
				t.Errorf("with %s %s: %s", secret, settings, output)
			}
		}
	}
}
