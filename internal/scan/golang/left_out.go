package golang

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/golang/load"
	"github.com/evcatalog/evcatalog/internal/scan/source"
)

// leftOut reports the code that leads to a client, and that only a build tag would bring in.
func leftOut(tree *source.Tree, prog *load.Program, read []*program) (problems []facts.Problem) {
	var programs []*program
	var theirs []int
	for _, tagged := range prog.Tagged {
		tags := strings.Join(tagged.Tags, ",")
		p := facts.Problem{
			At: facts.Position{File: prog.Relative(tagged.File)}, Omits: facts.OmitsFile, Fix: "pass --tags " + tags,
			Message: "this file leads to a RabbitMQ client, and is not read without the build tag " + tags,
		}
		entry := tagged.Package
		if tagged.HasMain && !slices.ContainsFunc(read, func(p *program) bool { return p.entry.Dir == entry.Dir }) {
			programs, theirs = append(programs, newProgram(prog, entry)), append(theirs, len(problems))
			p.Omits, p.Message = facts.OmitsService, " is not read: it needs the build tag "+tags
		}
		problems = append(problems, p)
	}
	nameServices(tree, programs)
	for i, p := range programs {
		problem := &problems[theirs[i]]
		problem.Message = p.Service.Name + problem.Message
		problem.Program = facts.Unscanned{Name: p.Service.Name, Language: "go", Dir: facts.Position{File: p.Service.Dir}}
	}
	return problems
}
