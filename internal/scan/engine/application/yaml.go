package application

import (
	"regexp"
	"strconv"

	"go.yaml.in/yaml/v4"

	"github.com/evcatalog/evcatalog/internal/base/yamlfile"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

var (
	// Build tools put values in place of @name@ before the file is read, so it need not be valid YAML.
	buildToken       = regexp.MustCompile(`(?m)(:[ \t]+)(@[\w.-]+@)[ \t]*$`)
	speaksOfMessages = regexp.MustCompile(`(?i)transports|amqp|rabbit|exchange|queue`)
	errorLine        = regexp.MustCompile(`^:(\d+): (not valid YAML: [^.'"]*)`)
)

// YAML gives the documents of a file. It reports false for one that exists and cannot be read.
func (l *Loader) YAML(path string) ([]*yaml.Node, bool) {
	text, _ := l.Text(path)
	documents, err := yamlfile.Parse("", []byte(buildToken.ReplaceAllString(text, `$1"$2"`)))
	if err != nil {
		// What the parser quotes of the file is left out: it may be a password.
		problem := facts.BrokenFile(l.At(path, 0), "not valid YAML", "check the indentation, which must be spaces, and the quotes")
		// Most of an application's settings say nothing of its messages.
		problem.Broken = speaksOfMessages.MatchString(text)
		if match := errorLine.FindStringSubmatch(err.Error()); match != nil {
			problem.At.Line, _ = strconv.Atoi(match[1])
			problem.Message = match[2]
		}
		problem.Message += "; none of the file was read"
		l.Report(problem)
	}
	return documents, err == nil
}
