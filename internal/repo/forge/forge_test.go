package forge

import "testing"

func TestRemotes(t *testing.T) {
	const hub, file = "https://github.com/acme/shop/blob/c1/", "a%20b/%23%3F%7Bline%7D.go#L7"
	for remote, want := range map[string]string{
		"https://github.com/acme/shop.git":                      hub + file,
		"https://me:secret@GitHub.com/acme/shop/?token=secret":  hub + file,
		"https://me@corp:sec@ret@github.com/acme/shop":          hub + file,
		"git@github.com:acme/shop.git":                          hub + file,
		"github.com-work:/acme/shop":                            hub + file,
		"me:secret@github.com:acme/shop":                        hub + file,
		"ssh://git@ssh.github.com:443/acme/shop.git":            hub + file,
		"ssh://me@gitlab.example.com:2222/a/b/c.git":            "https://gitlab.example.com/a/b/c/-/blob/c1/" + file,
		"http://ci-token:secret@gitlab.example.com:8080/a/b":    "http://gitlab.example.com:8080/a/b/-/blob/c1/" + file,
		"https://github:12/secret@github.example.com/acme/shop": "",
		"github:sec/ret@github.com:acme/shop":                   "",
		"https://example.com/github/shop":                       "",
		"javascript://github.com/a":                             "",
		"/srv/github/shop.git":                                  "",
		`C:\github\shop`:                                        "",
		"":                                                      "",
	} {
		if got := Link(ParseRemote(remote).Template("a.go"), Place{Commit: "c1", Path: "a b/#?{line}.go", Line: 7}); got != want {
			t.Errorf("%s gives %q, want %q", remote, got, want)
		}
	}
}

func TestTemplates(t *testing.T) {
	for template, want := range map[string]string{
		"https://example.com/{repository}/{commit}/{path}#L{line}": "https://example.com/a/b/c1/x%26y.md",
		"https://example.com/?path={path}&line={line}":             "https://example.com/?path=x%26y.md&line=1",
		ParseRemote("git@github.com:a/b").Template("x&y.md"):       "https://github.com/a/b/blob/c1/x%26y.md",
	} {
		if got := Link(template, Place{Repository: "a/b", Commit: "c1", Path: "x&y.md"}); got != want || CheckTemplate(template) != nil {
			t.Errorf("%s gives %s, %v", template, got, CheckTemplate(template))
		}
	}
	for _, template := range []string{
		"javascript:{path}", "//example.com/{path}", "https://{path}", "https://example.com/{file}/{path}", "https://secret@example.com/{path}",
	} {
		if CheckTemplate(template) == nil {
			t.Errorf("%s is accepted", template)
		}
	}
}
