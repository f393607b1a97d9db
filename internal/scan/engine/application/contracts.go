package application

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/contracts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/engine/ir"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

func (r *Run) isContracts(c *ir.Class, patterns []string) bool {
	places := []string{asPath.Replace(c.Name), c.Name, path.Dir(c.File.Path)}
	if library := r.library[c.File]; library != nil {
		places = append(places, library.Module)
	}
	if len(patterns) == 0 { // EventContracts says so too
		places = append(places, wordStart.ReplaceAllString(c.Name, "$1-$2"))
	}
	return contracts.Match(patterns, r.paths[c.File], places...)
}

func (r *Run) matchedContracts() []string {
	return slices.DeleteFunc(slices.Clone(r.Loader.Contracts), func(pattern string) bool {
		return !slices.ContainsFunc(r.Classes, func(c *ir.Class) bool { return r.isContracts(c, []string{pattern}) })
	})
}

// readContracts sorts the contracts' public string constants into events and exchanges.
func readContracts(runs []*Run, found *facts.Facts) {
	roles := map[*ir.Field]interpret.Role{}
	for _, r := range runs {
		for f, role := range r.Roles {
			if roles[f] == "" || roles[f] == interpret.Queue || role == interpret.Exchange {
				roles[f] = role
			}
		}
	}
	seen := map[*ir.Field]bool{}
	for _, r := range runs {
		definitions := map[*Library][]string{}
		for _, class := range r.Classes {
			for i := 0; (r.Service.Name != "" || r.standIn) && i < len(class.Fields) && r.isContracts(class, r.Loader.Contracts); i++ {
				f := class.Fields[i]
				constant := r.constant(f)
				if constant == nil {
					continue
				}
				library := r.library[class.File]
				definitions[library] = append(definitions[library], fmt.Sprintf("%s.%s=%q", class.Name, f.Name, constant.Value))
				if !seen[f] && !facts.Literal(constant.Value).IsPattern() {
					role := roles[f]
					found.Candidates.All = append(found.Candidates.All, facts.Candidate{
						Constant: *constant, Package: packageOf(class.File), Looks: looks(f, constant.Value),
						Uses: facts.Uses{AsKey: role == interpret.Key, AsExchange: role == interpret.Exchange, AsOther: role != "" &&
							role != interpret.Key && role != interpret.Exchange},
					})
				}
				seen[f] = true
			}
		}
		for library, lines := range definitions {
			origin := facts.Contracts{Module: r.Service.Name, From: "scanned"}
			if library != nil {
				origin = library.Contracts
			}
			if origin.Digest = contracts.Digest(lines); !r.standIn {
				origin.Services = []string{r.Service.Name}
			}
			found.Contracts = append(found.Contracts, origin)
		}
	}
	found.Constants, found.ExchangeConstants = found.Candidates.Classify()
	found.Contracts = facts.MergeContracts(found.Contracts)
}

// constant describes a public string constant, or an enum's case that has one string. It gives nil for any other field.
func (r *Run) constant(f *ir.Field) (described *facts.Constant) {
	if !f.Static || !f.Final || !f.Public || f.Value == nil {
		return nil
	}
	r.Isolated(f.Class, func() {
		v := r.ClassConstant(f.Class.Name, f.Name)
		if o, isCase := v.(*interpret.Object); isCase && o.Case == f {
			i := slices.IndexFunc(f.Class.Fields, func(field *ir.Field) bool { return !field.Static && lexicon.KeyField.Has(field.Name) })
			if v = o.Fields["value"]; i >= 0 {
				v = o.Fields[f.Class.Fields[i].Name]
			}
		}
		if text, ok := v.(*interpret.Text); ok {
			own := *text
			own.Constant = f
			described = interpret.ConstantOf(&own)
			// A message's "const KEY = Keys::PAID" is no new name for the key.
			if repeated := interpret.ConstantOf(text); repeated != nil && interpret.IsOwnKey(f) && strings.Contains(repeated.Doc, "@deprecated") {
				described.Doc = repeated.Doc
			}
		}
	})
	return described
}

var plural = regexp.MustCompile(`s$|(Names|Constants)$`)

func looks(f *ir.Field, value string) facts.Meaning {
	class := ir.ShortName(f.Class.Name)
	names := []string{f.Name, plural.ReplaceAllString(class, "")}
	for outer := f.Class.Outer; outer != nil && f.Class.File.Language.Dynamic; outer = outer.Outer { // QUEUES.ORDERS.PAID
		names = append(names, strings.TrimSuffix(strings.ToLower(ir.ShortName(outer.Name)), "s"))
	}
	if f.Class.File.Language.Dynamic {
		names[1] = strings.TrimSuffix(path.Base(names[1]), "S")
	}
	switch {
	case contracts.NamesNoEvent(value, names), strings.Contains(value, `\`):
		return facts.MeansOther
	case contracts.NamesExchange(names):
		return facts.MeansExchange
	// A class's constants also list the states and kinds of a payload, so one word is a key only if its name says so.
	case interpret.IsOwnKey(f), strings.Contains(value, "."), lexicon.KeyHolder.Has(f.Name), prefixedAsKey(f.Name),
		lexicon.KeyHolder.Has(class) && !hasState(f.Class):
		return facts.MeansKey
	}
	return facts.MeansOther
}

// prefixedAsKey holds for EVENT_PAID, and not for eventCount.
func prefixedAsKey(name string) bool {
	prefix, _, found := strings.Cut(name, "_")
	return found && lexicon.KeyPrefix.Has(prefix)
}

func hasState(c *ir.Class) bool {
	return c.Kind != ir.Enum && slices.ContainsFunc(c.Fields, func(f *ir.Field) bool { return !f.Static })
}
