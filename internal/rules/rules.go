// Package rules turns a catalogue into findings. Each rule has a file of its own.
//
// Only a proven loss is an error by default, and a rule that lacks the evidence to
// judge stays quiet; evidence.go says what counts as evidence.
package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/spelling"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// Rule is one kind of fault. Its ID appears in users' configuration and never changes.
type Rule struct {
	ID       string           `json:"id"`
	Severity catalog.Severity `json:"severity"`
	// Fixed is set where the configuration cannot change the severity.
	Fixed bool `json:"-"`
	// Summary is one plain sentence.
	Summary string `json:"summary"`
	// Explanation says, in Markdown, why it matters and when the rule stays quiet.
	Explanation string `json:"explanation"`
	// Fix says, in Markdown, what to do about it in general.
	Fix string `json:"fix"`
	// check is nil for a rule about the findings of the others.
	check func(*system) []finding
}

// Group is a heading of the rule reference.
type Group struct {
	Name  string
	Rules []Rule
}

// Groups holds the rules in the order in which they run. Of several findings with
// one cause the first is kept, so a cause comes before its symptoms.
var Groups = []Group{
	{"Routing", []Rule{
		brokenFlow, incompatiblePayload, undecodableMessage, unhandledEvent, filteredEvent, keyTooLong, unexpandedPlaceholder,
		staleBinding, missingRoutingKey, ineffectiveBindingKey, unroutableEvent,
		unmatchedBinding, unreachableHandler, competingConsumers, unconsumedQueue, unusedConstant,
		bindsEverything, wrongPayload, payloadMismatch, duplicateDelivery, retiredEvent, deprecatedEvent, refusedDeclaration,
	}},
	{"Resilience", []Rule{
		skippedPolicy, noDeadLetter, brokenDeadLetter, deadLetterLoop, unlimitedRequeue, partialDurability, noPrefetch, noPublisherConfirms, notMandatory,
		classicMirroring, unusedPolicy,
	}},
	{"Conventions", conventionRules},
	{"Coverage", coverageRules},
}

var coverageRules = []Rule{
	lostVerification, unverifiedDelivery, unresolvedName, incompleteInput, topologyConflict, staleDirective,
	staleDocument, malformedDocument, staleIgnore, fixedFinding,
}

var conventionRules = []Rule{exchangeConvention, keyConvention, queueConvention}

// concernOf gives that of each rule that reports no likely bug.
var concernOf = func() map[string]catalog.Concern {
	concerns := map[string]catalog.Concern{}
	for _, rule := range coverageRules {
		concerns[rule.ID] = catalog.Coverage
	}
	for _, rule := range []Rule{noDeadLetter, partialDurability, noPrefetch, noPublisherConfirms, notMandatory, classicMirroring, unusedPolicy} {
		concerns[rule.ID] = catalog.Advice
	}
	return concerns
}()

// IsConvention reports whether the rule with this ID judges by the chosen conventions.
func IsConvention(id string) bool {
	return slices.ContainsFunc(conventionRules, func(r Rule) bool { return r.ID == id })
}

// All lists the rules.
var All = func() (all []Rule) {
	for _, g := range Groups {
		all = append(all, g.Rules...)
	}
	return all
}()

// Off is the severity that switches a rule off.
const Off catalog.Severity = "off"

// Find gives the rule with an ID, in any letter case.
func Find(id string) (Rule, error) {
	if i := slices.IndexFunc(All, func(r Rule) bool { return strings.EqualFold(r.ID, id) }); i >= 0 {
		return All[i], nil
	}
	var ids []string
	for _, r := range All {
		ids = append(ids, r.ID)
	}
	nearest, _ := spelling.Nearest(id, ids)
	return Rule{}, fmt.Errorf("there is no rule %q: the nearest is %q, and evcatalog rules lists them all", id, nearest)
}
