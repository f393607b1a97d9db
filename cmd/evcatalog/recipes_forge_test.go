//go:build unix

package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// forgeMock serves one release, and the comments of one pull request as GitHub's and GitLab's APIs do.
type forgeMock struct {
	*httptest.Server
	mutex    sync.Mutex
	comments []mockComment
	files    map[string][]byte
}

type mockUser struct {
	ID   int    `json:"id"`
	Type string `json:"type"`
}

type mockComment struct {
	ID     int      `json:"id"`
	Body   string   `json:"body"`
	User   mockUser `json:"user"`
	Author mockUser `json:"author"`
}

const writingToken, readingToken = "token-that-writes", "token-that-reads"

// releaseFiles packs this checkout's command once.
var releaseFiles = sync.OnceValues(func() (map[string][]byte, error) {
	dir, err := os.MkdirTemp("", "release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	name := "evcatalog_v1.0.0_" + runtime.GOOS + "_" + runtime.GOARCH
	cmd := exec.Command("sh", "-ec", `mkdir "$0/$1"; go build -o "$0/$1" .; cp -R ../../ci "$0/$1"; tar -C "$0" -cf - "$1" | gzip -1`, dir, name)
	archive, err := cmd.Output()
	installer, _ := os.ReadFile("../../ci/install.sh")
	return map[string][]byte{
		name + ".tar.gz": archive, "install.sh": installer,
		"evcatalog_v1.0.0_checksums.txt": fmt.Appendf(nil, "%x  %s.tar.gz\n", sha256.Sum256(archive), name),
	}, err
})

func newForge(t *testing.T) *forgeMock {
	t.Helper()
	files, err := releaseFiles()
	if err != nil {
		t.Fatal(err)
	}
	f := &forgeMock{files: maps.Clone(files)}
	// People have filled more than a page, and one has copied our marker.
	for id := range 120 {
		f.comments = append(f.comments, mockComment{id, "<!-- evcatalog . -->\nmine", mockUser{1, "User"}, mockUser{1, "User"}})
	}
	f.Server = httptest.NewServer(f)
	t.Cleanup(f.Close)
	return f
}

func (f *forgeMock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	var sent mockComment
	_ = json.NewDecoder(r.Body).Decode(&sent)
	bot, onGitLab := mockUser{7, "Bot"}, strings.HasPrefix(r.URL.Path, "/api/v4/")
	thread := map[bool]string{false: "/api/repos/acme/shipping/issues/5/comments", true: "/api/v4/projects/acme/shipping/merge_requests/5/notes"}[onGitLab]
	id, _ := strconv.Atoi(path.Base(r.URL.Path))
	switch page, _ := strconv.Atoi(r.URL.Query().Get("page")); {
	case path.Dir(r.URL.Path) == "/acme/evcatalog/releases/download/v1.0.0":
		_, _ = w.Write(f.files[path.Base(r.URL.Path)])
	case r.URL.Path == "/api/v4/user":
		_ = json.NewEncoder(w).Encode(bot)
	case r.Method == http.MethodGet && r.URL.Path == thread:
		_ = json.NewEncoder(w).Encode(f.comments[min(100*(page-1), len(f.comments)):min(100*page, len(f.comments))])
	case r.Header.Get("Authorization") != "Bearer "+writingToken:
		w.WriteHeader(http.StatusForbidden)
	case r.Method == http.MethodPost && r.URL.Path == thread:
		f.comments = append(f.comments, mockComment{len(f.comments), sent.Body, bot, bot})
	case r.Method == http.MethodPut && path.Dir(r.URL.Path) == thread, r.Method == http.MethodPatch &&
		path.Dir(r.URL.Path) == "/api/repos/acme/shipping/issues/comments":
		f.comments[id].Body = sent.Body
	default:
		w.WriteHeader(http.StatusForbidden)
	}
}

// environment is what both hosts tell a job about themselves.
func (f *forgeMock) environment(t *testing.T) map[string]string {
	t.Helper()
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"event.json": `{"pull_request": {"number": 5}}`})
	return map[string]string{
		"PATH": os.Getenv("PATH"), "EVCATALOG_RELEASES": f.URL + "/acme/evcatalog/releases/download", "EVCATALOG_VERSION": "v1.0.0",
		"GITHUB_SERVER_URL": f.URL, "GITHUB_API_URL": f.URL + "/api", "GITHUB_REPOSITORY": "acme/shipping",
		"GITHUB_EVENT_NAME": "pull_request", "GITHUB_EVENT_PATH": filepath.Join(dir, "event.json"),
	}
}

// ours gives the comments that were added or changed.
func (f *forgeMock) ours() (bodies []string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, c := range f.comments {
		if !strings.HasSuffix(c.Body, "mine") {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}
