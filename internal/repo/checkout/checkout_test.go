package checkout

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestPath(t *testing.T) {
	top := t.TempDir()
	err := os.CopyFS(top, fstest.MapFS{
		"clone/.git/HEAD": {}, "clone/services/mail/main.go": {}, "clone/topology.json": {},
		"linked/.git": {}, "linked/services/mail/main.go": {}, "plain/services/mail/main.go": {},
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(top+"/clone/services", top+"/link"); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct{ name, here, scanned, file, want string }{
		{"from above", ".", "clone/services", "mail/main.go", "services/mail/main.go"},
		{"from below", "clone/services/mail", ".", "main.go", "services/mail/main.go"},
		{".git is a file", ".", "linked/services", "mail/main.go", "services/mail/main.go"},
		{"through a link", "link", "mail", "main.go", "services/mail/main.go"},
		{"no repository", "plain", "services", "mail/main.go", "services/mail/main.go"},
		{"this one of several repositories", "clone/services", "../..", "clone/topology.json", "topology.json"},
		{"another of several repositories", "clone/services", "../..", "linked/services/mail/main.go", ""},
		{"relative to the current folder", "clone", "services", "topology.json", "topology.json"},
		{"above the repository", "clone", ".", "../plain/services/mail/main.go", ""},
		{"no such file", "clone", ".", "stdin", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Chdir(top + "/" + c.here)
			if got := Find(c.scanned).Path(c.file, c.scanned, "."); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
