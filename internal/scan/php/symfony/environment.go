package symfony

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	assignment = regexp.MustCompile(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*(?:'([^']*)'|"((?:[^"\\]|\\.)*)"|(.*?))(?:[ \t]+#.*|[ \t]*)$`)
	reference  = regexp.MustCompile(`\$(?:\{(\w+)(?::?[-=]([^}]*))?\}|(\w+))`)
)

// environment gives the variables as the prod environment has them. One that refers to a variable that is not set keeps a Symfony placeholder for it.
func (p *project) environment() map[string]string {
	values := map[string]string{}
	for _, dir := range []string{p.manifest.dir, p.dir} {
		base := ".env"
		for _, fallback := range []string{".env.dist", ".env.example", ".env-example", ".env.sample", ".env.template"} {
			if p.Peek(filepath.Join(dir, base)) == "" {
				base = fallback
			}
		}
		for _, name := range []string{base, ".env.local", ".env.prod", ".env.prod.local"} {
			text, _ := p.Text(filepath.Join(dir, name))
			readDotenv(text, values)
		}
	}
	maps.Copy(values, p.composeEnvironment(values))
	return values
}

func readDotenv(text string, values map[string]string) {
	for _, match := range assignment.FindAllStringSubmatch(text, -1) {
		values[match[1]] = match[2] + interpolate(match[3]+match[4], values)
	}
}

// maxValueLength ends values that double with each line.
const maxValueLength = 4096

func interpolate(value string, values map[string]string) string {
	expanded := reference.ReplaceAllStringFunc(value, func(ref string) string {
		match := reference.FindStringSubmatch(ref)
		// "$word" may be part of a password, and must not come out as the name of a variable.
		if _, set := values[match[3]]; match[3] != "" && !set && strings.ToUpper(match[3]) != match[3] {
			return ref
		}
		name := match[1] + match[3]
		if known, set := values[name]; set || match[2] != "" {
			return cmp.Or(known, match[2])
		}
		return "%env(" + name + ")%"
	})
	if len(expanded) > maxValueLength {
		return "%env(TOO_LONG)%"
	}
	return expanded
}
