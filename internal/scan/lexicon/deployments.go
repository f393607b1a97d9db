package lexicon

import (
	"slices"
	"strings"
)

// environments holds the words by which a file or a folder is for one environment, under the name that a profile has.
var environments = map[string][]string{
	"prod":    {"prod", "production", "prd"},
	"preprod": {"preprod", "preproduction"},
	"staging": {"staging", "stage", "stg"},
	"qa":      {"qa"},
	"uat":     {"uat"},
	"sandbox": {"sandbox"},
	"dev":     {"dev", "development", "develop", "devel", "debug"},
	"local":   {"local", "localhost"},
	TestProfile: {
		"test", "tests", "testing", "it", "ci", "e2e", "integration", "benchmark", "benchmarks", "examples", "demo",
		"github", "gitlab", "circleci", "devcontainer", "fixtures",
	},
}

// TestProfile is the profile of the files that describe no deployment.
const TestProfile = "test"

// Environment gives the profile that one word stands for, or "".
func Environment(word string) string {
	for profile, words := range environments {
		if slices.Contains(words, word) {
			return profile
		}
	}
	return ""
}

// UsualSettingsFiles holds the names of SettingsFile, the likeliest first.
var UsualSettingsFiles = []string{"config", "conf", "cfg", "configuration", "settings", "app", "application"}

// These lists judge deployment files, and what is in them.
var (
	// Sample holds the words that mark a file as a pattern for the real one.
	Sample = list("marks a sample", is("example sample dist template tmpl tpl default defaults skel"))
	// Overlays holds the folders that have one below them for each environment, whatever it is called.
	Overlays = list("holds environments", is("overlays environments envs"))
	// SettingsFolder holds the folders whose files are for the code around them.
	SettingsFolder = list("holds settings", Overlays.phrases,
		is("config configs conf confs configuration cfg etc env settings resources internal pkg app data files assets"),
		is("deploy deployment deployments docker build infra examples"))
	// SettingsFile holds the names of the files that a program is likely to be started with.
	SettingsFile = list("is a file of settings", is(strings.Join(UsualSettingsFiles, " ")))
	// StockImage holds the images that run none of a project's own code.
	StockImage = list("is a stock image",
		is("postgres postgresql postgis mysql mariadb mongo mongodb redis valkey memcached rabbitmq kafka nats elasticsearch minio"),
		is("nginx traefik envoy caddy haproxy busybox adminer grafana prometheus keycloak mailhog flyway migrate"))
	// Runtime holds the words by which a Dockerfile shows the language of what it builds.
	Runtime = list("is a language's image", has("golang php composer node python ruby rust dotnet elixir maven gradle temurin corretto *jdk* jre"))
	// Decoration holds the words that a container's name may have around that of its program.
	Decoration = list("only decorates a name", is("service svc srv server app container deployment"))
	// StandIn holds the defaults that only wait to be replaced.
	StandIn = list("stands in for a value",
		has("change-me changeme change-it changeit change-this replace-me replaceme fill-me fill-in set-me override-me"),
		is("todo tbd fixme xxx* placeholder unset undefined not-set notset required"), starts("your"))
	// ReadingFile holds the calls by which a library fills a struct from a file.
	ReadingFile = list("reads a file", starts("read* load* must-load scan unmarshal* update-config")).except(has("env"))
	// WritingFile holds the calls that name a file of settings and do not load it.
	WritingFile = list("does not read its file", starts("write* create* save* remove* stat lstat"), has("write*"))
)
