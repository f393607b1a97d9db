package symfony

import (
	"cmp"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/scan/deploy"
	"go.yaml.in/yaml/v4"
)

// environment holds the variables, by name. One that refers to a variable that is not set keeps a Symfony placeholder for it.
type environment map[string]deploy.Value

func (env environment) lookup(name string) (string, bool) {
	v, set := env[name]
	return v.Text, set
}

var unsetVariable = regexp.MustCompile(`\$\{(\w+)\}`)

// ownEnvironment gives what the application's .env files say. They are committed for development, so each value is a default.
func (p *project) ownEnvironment(profile string, deployed environment) environment {
	env := maps.Collect(maps.All(deployed))
	for _, dir := range []string{p.manifest.dir, p.dir} {
		base := ".env"
		for _, fallback := range []string{".env.dist", ".env.example", ".env-example", ".env.sample", ".env.template"} {
			if p.Peek(filepath.Join(dir, base)) == "" {
				base = fallback
			}
		}
		for _, name := range []string{base, ".env.local", ".env." + profile, ".env." + profile + ".local"} {
			text, _ := p.Text(filepath.Join(dir, name))
			assignments, _ := deploy.ParseDotenv(text)
			for _, a := range assignments {
				if !a.Literal {
					a.Text = deploy.Expand(a.Text, environment(env).lookup)
				}
				if _, set := deployed[a.Name]; !set {
					env[a.Name] = deploy.Value{Text: a.Text, At: p.At(filepath.Join(dir, name), a.Line), Trust: deploy.Sample}
				}
			}
		}
	}
	return env
}

// environment gives the variables as the prod environment has them. A container's beat the application's own files.
func (p *project) environment(deployed *deploy.Environment) environment {
	set, suggested := environment{}, environment{}
	for name, v := range deployed.Variables() {
		if v.Trust == deploy.Suggested {
			suggested[name] = v
		} else {
			set[name] = v
		}
	}
	env := p.ownEnvironment(cmp.Or(deployed.Profile(), "prod"), set)
	for name, v := range suggested {
		if env[name].Text == "" {
			env[name] = v
		}
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		v := env[name]
		v.Text = unsetVariable.ReplaceAllString(v.Text, "%env($1)%")
		env[name] = v
	}
	return env
}

// hasBrokerAddress looks at the application's own files, and at the Compose services that run it.
func (p *project) hasBrokerAddress() (found bool) {
	for _, v := range p.ownEnvironment("prod", nil) {
		found = found || strings.HasPrefix(v.Text, "amqp")
	}
	p.composeServices(func(_, _ string, service *yaml.Node) {
		for _, n := range yamlfile.Child(service, "environment").Content {
			found = found || strings.Contains(n.Value, "amqp://") || strings.Contains(n.Value, "amqps://")
		}
	})
	return found
}
