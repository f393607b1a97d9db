package about

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// workspace writes files into a new current folder. Content that starts with "-> " makes a link.
func workspace(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o777)
		if target, isLink := strings.CutPrefix(content, "-> "); isLink && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o777)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func git(t *testing.T, dir string, args ...string) string {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	cmd := exec.Command("git",
		append([]string{"-C", dir, "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"}, args...)...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, output)
	}
	return strings.TrimSpace(string(output))
}

func commit(t *testing.T, dir, remote string) string {
	t.Helper()
	git(t, dir, "init")
	git(t, dir, "config", "remote.origin.url", remote)
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-m", dir)
	return git(t, dir, "rev-parse", "HEAD")
}

// fill takes services as name=dir.
type filled struct {
	*catalog.Catalog
	SourceLinks SourceLinks `json:"-"`
}

func fill(t *testing.T, in Input, services ...string) filled {
	t.Helper()
	c := &catalog.Catalog{}
	for _, s := range services {
		name, dir, _ := strings.Cut(s, "=")
		program := facts.Service{Name: name, Dir: dir}
		name, _ = in.Config.Outcome(program)
		in.Services, c.Services = append(in.Services, program), append(c.Services, &catalog.Service{Name: name, Dir: dir})
	}
	return filled{c, Fill(t.Context(), c, in)}
}

func TestEachFileLinksToItsOwnRepository(t *testing.T) {
	workspace(t, map[string]string{"all/shop/a b/main.go": "", "library/main.go": "", "all/loose/main.go": "", "hook": "#!/bin/sh\ntouch \"$0.ran\"\n"})
	hook, _ := filepath.Abs("hook")
	library := commit(t, "library", "")
	shop := commit(t, "all/shop", "https://someone:secret@github.com/acme/shop.git")
	git(t, "all/shop", "worktree", "add", "../linked")
	git(t, "all/linked", "commit", "--allow-empty", "-m", "next")
	linked := git(t, "all/linked", "rev-parse", "HEAD")
	git(t, "all/shop", "submodule", "add", filepath.Join(filepath.Dir(hook), "library"), "sub")
	git(t, "all/shop/sub", "config", "remote.origin.url", "someone@gitlab.example.com:a/b/library.git")
	git(t, "all/shop", "pack-refs", "--all")
	for _, setting := range []string{"core.fsmonitor", "core.pager", "pager.config", "pager.rev-parse", "core.sshCommand"} {
		git(t, "all/shop", "config", setting, hook)
	}
	t.Setenv("GIT_COMMON_DIR", "library/.git")

	c := fill(t, Input{Dirs: []string{"all"}}, "a=shop/a b", "b=linked/a b", "c=shop/sub", "d=loose")
	for file, want := range map[string]string{
		"shop/a b/main.go":   "https://github.com/acme/shop/blob/" + shop + "/a%20b/main.go#L3",
		"linked/a b/main.go": "https://github.com/acme/shop/blob/" + linked + "/a%20b/main.go#L3",
		"shop/sub/main.go":   "https://gitlab.example.com/a/b/library/-/blob/" + library + "/main.go#L3",
		"loose/main.go":      "", "stdin": "", "example.com/contracts/keys.go": "", "": "",
	} {
		if got := c.SourceLinks(catalog.At{File: file, Line: 3}); got != want {
			t.Errorf("%s links to %q, want %q", file, got, want)
		}
	}
	text, _ := json.Marshal(c)
	if len(c.Repositories) != 3 || c.Repositories[0].URL != "https://gitlab.example.com/a/b/library/-/commit/"+library ||
		strings.Contains(string(text), "secret") || strings.Contains(string(text), "someone") {
		t.Errorf("got %s", text)
	}
	if _, err := os.Stat("hook.ran"); err == nil {
		t.Error("a command from the repository's settings was run")
	}

	below := Input{Dirs: []string{"all/shop/a b"}, Config: config.Config{SourceURL: "https://example.com/{repository}/{commit}/{path}?n={line}"}}
	at := catalog.At{File: "main.go", Line: 3}
	if got := fill(t, below).SourceLinks(at); got != "https://example.com/acme/shop/"+shop+"/a%20b/main.go?n=3" {
		t.Errorf("the template gives %s", got)
	}
	t.Setenv("PATH", "")
	if got := fill(t, below).SourceLinks(at); got != "" {
		t.Errorf("without git the link is %s", got)
	}
}

func TestOwners(t *testing.T) {
	workspace(t, map[string]string{
		"repo/.git": "", "repo/.github/CODEOWNERS": "\ufeff* @all\n/services/mail/* @mail\n", "repo/CODEOWNERS": "* @unused",
		"repo/services/mail/run.go": "", "repo/services/pay/main.go": "", "repo/services/stock/main.go": "",
		"repo/services/other/.git": "", "repo/services/other/CODEOWNERS": "-> ../../../outside", "outside": "* @outside",
		"plain/docs/CODEOWNERS": "*.go @go",
	})
	settings := config.Config{Services: []config.Service{{Match: "pay", Owners: []string{"Payments"}}, {Match: "pa?", Rename: "billing"}}}
	c := fill(t, Input{Dirs: []string{"repo/services", "plain"}, Config: settings},
		"mail=repo/services/mail", "pay=repo/services/pay", "stock=repo/services/stock", "other=repo/services/other", "loose=plain")
	for i, want := range []string{"[@mail]", "[Payments]", "[@all]", "[]", "[@go]"} {
		if s := c.Services[i]; fmt.Sprint(s.Owners) != want {
			t.Errorf("%s has the owners %v, want %s", s.Name, s.Owners, want)
		}
	}
}

func TestReadme(t *testing.T) {
	workspace(t, map[string]string{
		"repo/README.md": "# Root", "repo/mail/Readme.MD": "---\r\na: b\r\n---\r\n# Mail\r\n", "repo/.env": "secret", "outside.md": "secret",
		"repo/out/README.md": "-> ../../outside.md", "repo/env/README.md": "-> ../.env", "repo/in/README.md": "-> ../README.md",
		"repo/long/README.md": strings.Repeat("line\n", maxReadme),
	})
	for service, want := range map[string]string{
		"mail=mail/cmd/server": "mail/Readme.MD:\n\n\n# Mail\n", "mail-worker=mail/cmd/worker": "mail/Readme.MD:\n\n\n# Mail\n", "worker=mail/cmd/worker": "",
		"module=cmd/server": "README.md:# Root", "pay=cmd/pay": "", "out=out": "", "env=env": "", "in=in": "in/README.md:# Root",
	} {
		got := ""
		if d := fill(t, Input{Dirs: []string{"repo"}}, service).Services[0].Readme; d != nil && d.Title != "" {
			got = d.File + ":" + d.Markdown
		} else if d != nil {
			got = d.Markdown
		}
		if got != want {
			t.Errorf("%s has %q, want %q", service, got, want)
		}
	}
	if text := fill(t, Input{Dirs: []string{"repo"}}, "long=long").Services[0].Readme.Markdown; len(text) > maxReadme+100 ||
		!strings.Contains(text, "left out") {
		t.Errorf("a long file gives %d bytes", len(text))
	}
}

func TestManagementURL(t *testing.T) {
	in := Input{Broker: "http://rabbit:15672"}
	if got := fill(t, in).ManagementURL; got != in.Broker {
		t.Errorf("got %s", got)
	}
	in.Config.ManagementURL = "https://example.com/rabbit/#/"
	if got := fill(t, in).ManagementURL; got != "https://example.com/rabbit" {
		t.Errorf("got %s", got)
	}
}
