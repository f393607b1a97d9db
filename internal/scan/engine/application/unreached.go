package application

import (
	"cmp"
	"maps"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
)

// unreached gives the calls of a framework that no application was seen to make.
func unreached(apps []*Application, runs []*Run) []facts.Step {
	missed, made := map[*ir.Node]facts.Step{}, map[*ir.Node]bool{}
	for i, r := range runs {
		if apps[i].standIn {
			continue
		}
		for call, in := range r.Graph.SinkCalls() {
			if made[call] = made[call] || r.Made(call); r.library[in.Class.File] != nil && r.library[in.Class.File].From == "vendor" {
				continue
			}
			in = r.Graph.Named(in)
			why := "nothing that runs calls " + cmp.Or(in.Name, "the function around it")
			if r.Entered(in) {
				why = "no path through " + in.Name + " leads here"
			}
			missed[call] = facts.Step{At: in.Class.File.Position(call), What: call.Text + " is never reached: " + why}
		}
	}
	maps.DeleteFunc(missed, func(call *ir.Node, _ facts.Step) bool { return made[call] })
	return slices.SortedFunc(maps.Values(missed), func(a, b facts.Step) int { return a.At.Compare(b.At) })
}
