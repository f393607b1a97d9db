// Package terraform evaluates the rabbitmq_* resources of a Terraform
// configuration without running Terraform.
//
// It follows variables, tfvars, locals, for_each, count and local modules. What
// only a run would know is unknown, never guessed: variables with no value, other
// providers' resources, remote modules and functions that it lacks.
package terraform

import (
	"fmt"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

// The bounds. Going beyond one is an error.
const (
	maxFileSize    = 4 << 20
	maxInstances   = 500_000
	maxModuleDepth = 32
	maxNesting     = 500
)

// Result is what a configuration would create.
type Result struct {
	Resources []*Resource
	// Unknown lists the blocks of which not even the number of instances is known.
	Unknown []facts.Problem
}

// evaluator holds what the modules of one evaluation share.
type evaluator struct {
	Result
	Files
	configs map[string]*config
	// called holds the folders that some module block names.
	called    map[string]bool
	instances int
	err       error
	// loopWork, exhausted and calling are for budget.go.
	loopWork  int
	exhausted bool
	calling   hcl.Range
}

func newEvaluator(files Files) *evaluator {
	return &evaluator{Files: files, configs: map[string]*config{}, called: map[string]bool{}}
}

func (e *evaluator) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

// EvaluateFolders evaluates each folder as a root module, unless another calls it.
func EvaluateFolders(dirs []string, files Files) (Result, error) {
	e := newEvaluator(files)
	for _, dir := range dirs {
		for _, call := range e.load(dir).calls {
			if source, local := localSource(call); local {
				e.called[filepath.Join(dir, source)] = true
			}
		}
	}
	for _, dir := range dirs {
		if !e.called[filepath.Clean(dir)] {
			e.root(e.load(dir), dir).collect("")
		}
	}
	return e.Result, e.err
}

// EvaluateFile gives the resources of one file. The rest of its folder supplies values.
func EvaluateFile(path string, files Files) (Result, error) {
	e := newEvaluator(files)
	dir := filepath.Dir(path)
	c := e.load(dir)
	m := e.root(c, dir)
	e.err, e.exhausted = nil, false // a neighbour that is broken only leaves its values unknown
	e.addFile(c, path)
	m.collect(files.Show(path))
	return e.Result, e.err
}

// EvaluateText evaluates a configuration that lies in no folder.
func EvaluateText(name string, text []byte) (Result, error) {
	e := newEvaluator(Files{Show: filepath.ToSlash, Named: confine.Around(".")})
	c := newConfig()
	e.addText(c, name, text)
	e.newModule(c, ".", nil).collect("")
	return e.Result, e.err
}

// UnknownProblem says that part of a block cannot be evaluated, and what follows from that.
func UnknownProblem(at facts.Position, what, address, consequence string) facts.Problem {
	return facts.Problem{
		At: at, Message: fmt.Sprintf("the %s of %s cannot be known without running Terraform, %s", what, address, consequence),
		Fix: "give each variable a default or a value in terraform.tfvars, or read the result with --broker",
	}
}
