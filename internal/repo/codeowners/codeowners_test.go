package codeowners

import (
	"strings"
	"testing"
)

func TestPatterns(t *testing.T) {
	const file = "services/my mail/cmd/main.go"
	for want, globs := range map[bool][]string{
		true: {
			"*", "/", "**", "*.go", "cmd", "cmd/", "/services", "/services/", `services/my\ mail`, "services/*/cmd/*", "**/cmd", "services/**",
			"/services/**/main.go", "/services/*/", "ma?n.go",
		},
		false: {"*.js", "/cmd", "services/*", "/*", "main.go/", "/service", "Services", `my\ mail/cmd`, "mail", "[s]ervices", "!", "(("},
	} {
		for _, glob := range globs {
			if got := Parse(glob+" @a").Owners(file) != nil; got != want {
				t.Errorf("%s matches: %v", glob, got)
			}
		}
	}
}

func TestWhoWins(t *testing.T) {
	for text, want := range map[string]string{
		"* @all\r\n/mail/ @a/b me@example.com not-an-owner # @c\r\n": "@a/b me@example.com",
		"/mail/ @a\n* @all":     "@all",
		"* @all\n/mail/":        "",
		"# * @all\n\n/shop/ @a": "",
		"* @all\n[Back end][2] @back\nmail/\n^[Security]\n*.go @sec @all": "@all @back @sec",
		"[Go]\n* @a\n[Docs]\n*.md @b\n[GO]\ncmd/main.go @c":               "@c",
		"[Go]\n!/mail/\n* @a\n[All]\n* @b":                                "@b",
	} {
		if got := strings.Join(Parse(text).Owners("mail/cmd/main.go"), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
