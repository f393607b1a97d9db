package rules

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/prose"
	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/diff"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topic"
)

var staleIgnore = Rule{
	ID:       "stale-ignore",
	Severity: catalog.Warning,
	Summary:  "An entry under ignore in the configuration matches no finding.",
	Explanation: "Left in place, it would hide the fault if it came back. One file may serve several scans, " +
		"so an entry for a rule that is off, or that needs a broker or a base when there is none, is left alone.",
	Fix: "Remove the entry, or correct its names.",
}

// covers reports whether an ignore fits one of a finding's keys.
func covers(i config.Ignore, f *catalog.Finding, key string) bool {
	return (i.Rules == nil || slices.Contains(i.Rules, f.Rule)) &&
		(fits(i.Service, f.Service) || f.Service == "" && slices.ContainsFunc(f.Involves, func(name string) bool { return fits(i.Service, name) })) &&
		fits(i.Queue, f.Queue) && fits(i.Exchange, f.Exchange) && (i.Key == "" || key != "" && topic.Match(i.Key, key))
}

// anchorOf gives a plain name that all the findings that an ignore covers have, or nothing.
func anchorOf(i config.Ignore) catalog.Subject {
	plain := func(name string) bool { return name != "" && !strings.ContainsAny(name, `*#?[\`) }
	switch {
	case plain(i.Key):
		return catalog.Subject{Key: i.Key}
	case plain(i.Queue):
		return catalog.Subject{Queue: i.Queue}
	case plain(i.Exchange):
		return catalog.Subject{Exchange: i.Exchange}
	}
	return catalog.Subject{}
}

// withoutSlashes lets * match a slash, which in these names separates nothing.
var withoutSlashes = strings.NewReplacer("/", "\x00")

func fits(pattern, name string) bool {
	if pattern == "" || pattern == name {
		return true
	}
	matched, _ := path.Match(withoutSlashes.Replace(pattern), withoutSlashes.Replace(name))
	return matched && name != ""
}

func (s *system) applyIgnores() {
	used, byAnchor := make([]bool, len(s.Ignores)), map[catalog.Subject][]int{}
	for n, i := range s.Ignores {
		byAnchor[anchorOf(i)] = append(byAnchor[anchorOf(i)], n)
	}
	s.suppress(catalog.ByIgnore, func(f *catalog.Finding) (reason string, passes bool) {
		keys := f.Keys
		if keys == nil {
			keys = []string{f.Key}
		}
		var ignored, rest []string
		for _, key := range keys {
			covered := false
			for _, anchor := range []catalog.Subject{{}, {Exchange: f.Exchange}, {Queue: f.Queue}, {Key: key}} {
				for _, n := range byAnchor[anchor] {
					if covers(s.Ignores[n], f, key) {
						used[n], reason, covered = true, s.Ignores[n].Reason, true
					}
				}
			}
			if covered {
				ignored = append(ignored, key)
			} else {
				rest = append(rest, key)
			}
		}
		if ignored != nil && rest != nil {
			f.Keys, f.Related = rest, append(f.Related, catalog.Note{Message: "of these, an ignore covers " + prose.QuotedList(ignored)})
		}
		return reason, rest == nil
	})
	for n, i := range s.Ignores {
		if used[n] || i.Rules != nil && !slices.ContainsFunc(i.Rules, s.ran) {
			continue
		}
		s.report(staleIgnore, finding{Finding: catalog.Finding{
			At: i.At, Subject: catalog.Subject{Service: i.Service, Exchange: i.Exchange, Queue: i.Queue, Key: i.Key, Detail: strings.Join(i.Rules, " ")},
			Message: fmt.Sprintf("the ignore with the reason %q matches no finding", i.Reason), Fix: "remove it, or correct its names",
		}})
	}
}

// ran reports whether a rule could have found anything in this run.
func (s *system) ran(id string) bool {
	needsBase := id == diff.BrokenFlow || id == diff.IncompatiblePayload || id == "stale-binding" && s.BrokerReadAt.IsZero()
	return s.Severities[id] != Off && (s.Base != nil || !needsBase)
}
