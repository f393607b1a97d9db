package forge

import (
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// Place is what a template is filled in with. Line is zero for a whole file.
type Place struct {
	Repository, Commit, Path string
	Line                     int
}

// Link fills in a template, or gives "" if that needs a commit and there is none.
func Link(template string, p Place) string {
	if p.Commit == "" && strings.Contains(template, "{commit}") {
		return ""
	}
	if page, anchor, _ := strings.Cut(template, "#"); p.Line == 0 && strings.Contains(anchor, "{line}") && !strings.Contains(anchor, "{path}") {
		template = strings.TrimSuffix(page, "?plain=1")
	}
	return strings.NewReplacer(
		"{repository}", escape(p.Repository), "{commit}", p.Commit, "{path}", escape(p.Path), "{line}", strconv.Itoa(max(p.Line, 1)),
	).Replace(template)
}

var keepsSlashes = strings.NewReplacer("%2F", "/", "+", "%20")

// escape makes a slash path safe in a URL's path and in its query alike.
func escape(path string) string { return keepsSlashes.Replace(url.QueryEscape(path)) }

var placeholder = regexp.MustCompile(`\{(repository|commit|path|line)\}`)

// CheckTemplate says what is wrong with a template, if one is given.
func CheckTemplate(template string) error {
	switch err := CheckWebURL(template); {
	case err != nil, template == "":
		return err
	case !strings.Contains(template, "{path}"), strings.ContainsAny(placeholder.ReplaceAllString(template, ""), "{}"):
		return errors.New("the template needs {path}, and besides it may have only {repository}, {commit} and {line}")
	}
	return nil
}

// CheckWebURL says why a page must not link to a URL, if one is given. It does not quote it, as it may hold a password.
func CheckWebURL(raw string) error {
	switch u, err := url.Parse(raw); {
	case raw == "":
	case err != nil, u.Scheme != "http" && u.Scheme != "https", u.Host == "":
		return errors.New("the URL must start with http:// or https:// and a host")
	case u.User != nil:
		return errors.New("the URL is shown to every reader: take the user name and password out")
	}
	return nil
}
