// Package forge turns a git remote into links to its web pages.
package forge

import (
	"net/url"
	"regexp"
	"strings"
)

// Remote is where a repository is kept. It holds no credentials, and is zero for a local path.
type Remote struct {
	// Site is the scheme and the host of the web pages.
	Site string
	// Path is such as acme/shop.
	Path string
}

var (
	scpStyle = regexp.MustCompile(`^(?:[^/]*@)?([\w.-]{2,}):(.*)$`)
	// sshHost matches the hosts for SSH over port 443, and the usual aliases for a second account.
	sshHost = regexp.MustCompile(`^(?:(?:alt)?ssh\.)?(git(?:hub|lab)\.com)(?:[-_][\w-]+)?$`)
)

// ParseRemote reads an https, ssh, git or scp-style URL.
func ParseRemote(raw string) Remote {
	if m := scpStyle.FindStringSubmatch(raw); m != nil && !strings.Contains(raw, "://") {
		raw = "ssh://" + m[1] + "/" + m[2]
	}
	u, err := url.Parse(raw)
	// An @ after the host is the end of a password that holds a slash.
	if err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") {
		return Remote{}
	}
	r := Remote{Path: strings.TrimSuffix(strings.Trim(u.Path, "/"), ".git")}
	switch u.Scheme {
	case "http", "https":
		r.Site = u.Scheme + "://" + strings.ToLower(u.Host)
	case "ssh", "git", "git+ssh", "ssh+git": // the port is not that of the web pages
		r.Site = "https://" + sshHost.ReplaceAllString(strings.ToLower(u.Hostname()), "$1")
	}
	if r.Site == "" || r.Path == "" {
		return Remote{}
	}
	return r
}

// pages gives the start of the repository's blob and commit pages, or "" on a host that is not known.
func (r Remote) pages() string {
	switch home := r.Site + "/" + escape(r.Path); {
	case strings.Contains(r.Site, "gitlab"):
		return home + "/-"
	case strings.Contains(r.Site, "github"):
		return home
	}
	return ""
}

// CommitURL gives a commit's page, or "".
func (r Remote) CommitURL(commit string) string {
	if r.pages() == "" || commit == "" {
		return ""
	}
	return r.pages() + "/commit/" + commit
}

// Template gives the host's own template for a file, or "".
func (r Remote) Template(file string) string {
	switch {
	case r.pages() == "":
		return ""
	case strings.HasSuffix(strings.ToLower(file), ".md"): // rendered Markdown has no line anchors
		return r.pages() + "/blob/{commit}/{path}?plain=1#L{line}"
	}
	return r.pages() + "/blob/{commit}/{path}#L{line}"
}
