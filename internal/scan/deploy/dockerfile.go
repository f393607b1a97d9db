package deploy

import (
	"maps"
	"path/filepath"
	"regexp"
	"strings"
)

var (
	instruction = regexp.MustCompile(`(?im)^[ \t]*(FROM|ARG|ENV|CMD|ENTRYPOINT)[ \t]+((?:.*\\[ \t]*\n)*.*)`)
	buildLine   = regexp.MustCompile(`(?im)^[ \t]*(?:RUN|CMD|ENTRYPOINT|WORKDIR)[ \t]+(?:.*\\[ \t]*\n)*.*`)
	fromLine    = regexp.MustCompile(`(?im)^[ \t]*FROM[ \t].*`)
	pair        = regexp.MustCompile(`([\w.-]+)=(?:"([^"]*)"|'([^']*)'|([^\s\\]*))`)
)

// readDockerfile gives what the last stage sets, with the stages that it is built on.
func readDockerfile(f *file) *container {
	c := &container{file: f, names: []string{strings.Trim(strings.Replace(f.stem, "dockerfile", "", 1), "-")}, dockerfile: f}
	environment, arguments, stages := variables{}, variables{}, map[string]variables{}
	text, line, counted := f.text(), 1, 0
	for _, at := range instruction.FindAllStringSubmatchIndex(text, -1) {
		line, counted = line+strings.Count(text[counted:at[2]], "\n"), at[2]
		rest := strings.TrimSpace(text[at[4]:at[5]])
		switch words := append(strings.Fields(rest), ""); strings.ToUpper(text[at[2]:at[3]]) {
		case "FROM":
			environment, c.command = maps.Collect(maps.All(stages[words[0]])), nil
			stages[words[max(len(words)-2, 0)]] = environment
		case "ARG":
			f.readPairs(rest, line, arguments, arguments)
		case "ENV":
			if !strings.Contains(words[0], "=") {
				rest = words[0] + `="` + strings.Trim(rest[len(words[0]):], " \t\"") + `"`
			}
			f.readPairs(rest, line, environment, arguments)
		default:
			c.command = append(c.command, commandWords(f.value(rest, line))...)
		}
	}
	c.family, c.environment = filepath.Dir(f.path), func(string) variables { return environment }
	return c
}

func (f *file) readPairs(text string, line int, into, arguments variables) {
	for i, part := range strings.Split(text, "\n") {
		for _, match := range pair.FindAllStringSubmatch(part, -1) {
			value := Expand(match[2]+match[4], func(name string) (string, bool) {
				if earlier, set := into.lookup(name); set {
					return earlier, true
				}
				return arguments.lookup(name)
			})
			into[match[1]] = f.value(value+match[3], line+i)
		}
	}
}

func (f *file) findBuiltPaths() (paths []string) {
	for _, word := range commandWords(Value{Text: strings.Join(buildLine.FindAllString(f.text(), -1), " ")}) {
		if strings.Contains(word.Text, "/") {
			paths = append(paths, word.Text)
		}
	}
	return paths
}

// baseImages gives the lines that name what a Dockerfile builds on, in lower case.
func (f *file) baseImages() string {
	return strings.ToLower(strings.Join(fromLine.FindAllString(f.text(), -1), " "))
}
