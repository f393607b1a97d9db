package facts

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

var (
	secretName   = regexp.MustCompile(`(?i)(password|passwd|secret|token|authorization|credentials?|(api|access|secret|private|signing)[_-]?key)$`)
	dottedKey    = regexp.MustCompile(`^[a-z][a-z_-]*(\.([a-z][a-z_-]*|v\d+))+$`)
	severalWords = regexp.MustCompile(`^[\w.:-]*(\w[._:-]\w|[a-z][A-Z])[\w.:-]*$`)
	notLetters   = regexp.MustCompile(`\PL+`)
)

// HoldsSecret tells DefaultPassword = "hunter2" from ResetPassword = "user.reset" or "resetPassword". Taking
// a key for a secret would lose an event, so a value that looks like one, or repeats the name's word, is none.
func HoldsSecret(name, value string) bool {
	word := secretName.FindString(name)
	letters := func(text string) string { return strings.ToLower(notLetters.ReplaceAllString(text, "")) }
	return word != "" && value != "" && !dottedKey.MatchString(value) && (!strings.Contains(letters(value), letters(word)) || !severalWords.MatchString(value))
}

var credentials = regexp.MustCompile(`://.*(@|pass|token|secret)|^[^\s:/]+:\S+@\S`)

// HoldsCredentials is true of a URL or a DSN that may hold a password, which a wrongly wired setting could put in a name.
func HoldsCredentials(value string) bool { return credentials.MatchString(value) }

// WithoutSecrets hides the passwords in URLs, and the values whose names say that they are secrets.
// Every source's are hidden alike, so sources that agree still do.
func (a Arguments) WithoutSecrets() Arguments { return a.hide(true) }

// WithoutPasswords hides only those in URLs. It is for a binding, whose arguments decide what it lets in.
func (a Arguments) WithoutPasswords() Arguments { return a.hide(false) }

func (a Arguments) hide(byName bool) Arguments {
	shown := maps.Clone(a)
	for name, value := range a {
		shown[name] = hideIn(name, value, byName)
	}
	return shown
}

func hideIn(name string, value any, byName bool) any {
	switch value := value.(type) {
	case string:
		if byName && HoldsSecret(name, value) {
			return "***"
		}
		return WithoutPasswords(value)
	case map[string]any:
		return map[string]any(Arguments(value).hide(byName))
	case []any:
		shown := slices.Clone(value)
		for i, item := range value {
			shown[i] = hideIn(name, item, byName)
		}
		return shown
	}
	return value
}

// HideSecrets takes them out of what the service declares, sends and compares. A value that is
// no longer known to be sent makes the deliveries that depend on it unverified, and never a gap.
func (s *Service) HideSecrets() {
	for i, p := range s.Publishes {
		s.Publishes[i].Carries = slices.DeleteFunc(slices.Clone(p.Carries), func(c Carried) bool { return hideIn(c.Path, c.Value, true) != c.Value })
		s.Publishes[i].Aliases = slices.DeleteFunc(slices.Clone(p.Aliases), func(alias Constant) bool {
			return alias.Value != p.Key.Text && !slices.ContainsFunc(s.Publishes[i].Carries, func(c Carried) bool { return c.Value == alias.Value })
		})
	}
	for _, c := range s.Consumers {
		for _, b := range c.Dispatch.Branches {
			b.When.Tests(hideOperands)
		}
		for _, d := range c.Dispatch.Decodes {
			d.When.Tests(hideOperands)
		}
		for _, send := range c.Dispatch.Sends {
			send.When.Tests(hideOperands)
		}
		for _, r := range c.Dispatch.Reads {
			r.When.Tests(hideOperands)
		}
	}
	for i, e := range s.Exchanges {
		s.Exchanges[i].Arguments = e.Arguments.WithoutSecrets()
	}
	for i, q := range s.Queues {
		s.Queues[i].Arguments = q.Arguments.WithoutSecrets()
	}
	for i, b := range s.Bindings {
		s.Bindings[i].Arguments = b.Arguments.WithoutPasswords()
	}
}

func hideOperands(test Condition) {
	for i, v := range test.Values {
		if !v.Template && HoldsSecret(test.Subject.Path, v.Text) {
			test.Values[i].Text = "***"
		}
	}
}
