package routing

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dlclark/regexp2"
	"golang.org/x/text/encoding/charmap"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Settings are an item's effective settings, by their names in a policy.
type Settings map[string]Setting

// Setting is a value and what set it.
type Setting struct {
	Value any
	// Policy is nil for an argument.
	Policy *topology.Policy
}

// Text gives a string setting.
func (s Settings) Text(name string) (string, bool) {
	text, ok := s[name].Value.(string)
	return text, ok
}

// The settings that decide where a message goes.
const (
	AlternateExchange  = "alternate-exchange"
	DeadLetterExchange = "dead-letter-exchange"
	DeadLetterKey      = "dead-letter-routing-key"
	MessageTTL         = "message-ttl"
	DeliveryLimit      = "delivery-limit"
)

// lowerWins lists the limits for which the stricter of two values applies.
var lowerWins = []string{MessageTTL, DeliveryLimit, "expires", "max-length", "max-length-bytes", "max-in-memory-length", "max-in-memory-bytes"}

// unsupported lists the keys that make the broker skip a whole policy for a type of queue.
var unsupported = map[string][]string{
	"classic": {
		DeliveryLimit, "dead-letter-strategy", "max-age", "stream-max-segment-size-bytes", "initial-cluster-size",
		"max-in-memory-length", "max-in-memory-bytes", "target-group-size",
	},
	"quorum": {"queue-mode", "max-age", "stream-max-segment-size-bytes", "initial-cluster-size", "queue-master-locator", "ha-mode"},
	"stream": {DeadLetterExchange, DeadLetterKey, MessageTTL, DeliveryLimit, "max-length", "expires", "overflow", "queue-mode", "ha-mode"},
}

// Supports reports whether a policy with a key can apply to a type of queue.
func Supports(queueType, key string) bool { return !slices.Contains(unsupported[queueType], key) }

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// Policy is a policy, and what came of it.
type Policy struct {
	*topology.Policy
	// Matches counts the items that it selects, and Applies those where it takes effect.
	Matches, Applies int
	OutrankedBy      string
	Skipped          []Skip

	pattern *regexp2.Regexp
	// tiedWith keeps one tie from being reported for every queue.
	tiedWith *Policy
}

// Skip is a queue whose type does not support one of a policy's keys.
type Skip struct{ Queue, Type, Key string }

// possessive matches "X++" and its like, which regexp2 spells "(?>X+)".
var possessive = regexp.MustCompile(`(\\.|\[(?:\\.|[^\]\\])*\]|\((?:\\.|[^()\\])*\)|[^\\()\[\]*+?{}|])([*+?]|\{\d+(?:,\d*)?\})(\+?)|\\.`)

// bytewise makes each byte a character, as it is to the broker: "^.$" does not match "é".
func bytewise(s string) string {
	decoded, _ := charmap.ISO8859_1.NewDecoder().String(s) // every byte is valid
	return decoded
}

func compilePattern(pattern string) (*regexp2.Regexp, error) {
	compiled, err := regexp2.Compile(possessive.ReplaceAllStringFunc(bytewise(pattern), func(quantified string) string {
		if parts := possessive.FindStringSubmatch(quantified); parts[3] != "" {
			return "(?>" + parts[1] + parts[2] + ")"
		}
		return quantified
	}), regexp2.RE2)
	if err == nil {
		compiled.MatchTimeout = time.Second
	}
	return compiled, err
}

func (n *Network) applyPolicies(t topology.Topology) {
	n.policies = n.compilePolicies(t.Policies)
	defaultType := t.DefaultQueueTypes()
	for _, e := range n.Exchanges {
		n.settleExchange(e)
	}
	for _, q := range n.Queues {
		declared, _ := q.Arguments.Text("x-queue-type")
		q.Type = cmp.Or(declared, q.Type, defaultType[q.Vhost], "classic")
		if q.Settings = n.effective(n.policies[q.Vhost], q.Type, cmp.Or(q.Member, q.Name), q.Arguments); q.Type == "stream" {
			delete(q.Settings, DeadLetterExchange)
		}
	}
}

func (n *Network) settleExchange(e *Exchange) {
	if e.Name != "" {
		e.Settings = n.effective(n.policies[e.Vhost], "exchange", e.Name, e.Arguments)
	}
}

func (n *Network) compilePolicies(all []topology.Policy) map[string][]*Policy {
	byVhost := map[string][]*Policy{}
	type identity struct {
		topology.Ref
		operator bool
	}
	seen := map[identity]*topology.Policy{}
	for i := range all {
		p := &all[i]
		if first := seen[identity{p.Ref, p.Operator}]; first != nil {
			describe := func(p *topology.Policy) string {
				var keys []string
				for _, key := range sortedKeys(p.Definition) {
					keys = append(keys, fmt.Sprint(", ", key, " ", p.Definition[key]))
				}
				return fmt.Sprintf("pattern %q for %s, priority %d%s", p.Pattern, cmp.Or(p.ApplyTo, "all"), p.Priority, strings.Join(keys, ""))
			}
			if describe(first) != describe(p) {
				merger{n, "policy " + p.Name, first.Origins, p.Origins}.conflict("content", describe(first), describe(p))
			}
			continue
		}
		seen[identity{p.Ref, p.Operator}] = p
		if pattern, err := compilePattern(p.Pattern); err != nil {
			n.policyConflict(fmt.Sprintf("the pattern %q of policy %s cannot be evaluated here, so the policy is left out", p.Pattern, p.Name), p)
		} else {
			compiled := &Policy{Policy: p, pattern: pattern}
			n.Policies, byVhost[p.Vhost] = append(n.Policies, compiled), append(byVhost[p.Vhost], compiled)
		}
	}
	for _, policies := range byVhost {
		slices.SortStableFunc(policies, func(a, b *Policy) int {
			return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(a.Name, b.Name))
		})
	}
	return byVhost
}

func (n *Network) policyConflict(message string, policies ...*topology.Policy) {
	c := Conflict{Message: message}
	for _, p := range policies {
		for _, o := range p.Origins {
			c.Places = append(c.Places, describeOrigin(o, "has policy "+p.Name))
		}
	}
	n.Conflicts = append(n.Conflicts, c)
}

// selects takes a kind of "exchange", or a queue's type.
func (n *Network) selects(p *Policy, kind, name string) bool {
	switch p.ApplyTo {
	case "", "all":
	case "exchanges", "queues":
		if (p.ApplyTo == "exchanges") != (kind == "exchange") {
			return false
		}
	default: // classic_queues, quorum_queues, streams
		if !strings.HasPrefix(p.ApplyTo, kind) {
			return false
		}
	}
	if p.pattern == nil {
		return false
	}
	matched, err := p.pattern.MatchString(bytewise(name))
	if err != nil {
		p.pattern = nil
		n.policyConflict(fmt.Sprintf("the pattern %q of policy %s takes too long to match, so the policy is left out", p.Pattern, p.Name), p.Policy)
	}
	return matched
}

// winner gives the one policy that applies: the highest priority wins whole.
func (n *Network) winner(policies []*Policy, operator bool, kind, name string) (won *Policy) {
	for _, p := range policies {
		if p.Operator != operator || !n.selects(p, kind, name) {
			continue
		}
		p.Matches++
		key := slices.IndexFunc(unsupported[kind], func(key string) bool { return p.Definition[key] != nil })
		switch {
		case won == nil && key >= 0:
			p.Skipped = append(p.Skipped, Skip{name, kind, unsupported[kind][key]})
		case won == nil:
			won, p.Applies = p, p.Applies+1
		case p.Priority < won.Priority:
			p.OutrankedBy = cmp.Or(p.OutrankedBy, won.Name)
		case key < 0 && p.tiedWith != won:
			p.tiedWith = won
			n.policyConflict(fmt.Sprintf("policies %s and %s have the same priority and both match %s; "+
				"which applies depends on the broker's version, and %s is assumed",
				won.Name, p.Name, name, won.Name), won.Policy, p.Policy)
		}
	}
	return won
}

func (n *Network) effective(policies []*Policy, kind, name string, arguments facts.Arguments) Settings {
	var settings Settings
	set := func(key string, s Setting) {
		old, isNumber := settings[key].Value.(float64)
		if added, ok := s.Value.(float64); ok && isNumber && slices.Contains(lowerWins, key) && old >= 0 && (old <= added || added < 0) {
			return
		}
		if settings == nil {
			settings = Settings{}
		}
		settings[key] = s
	}
	for _, operator := range []bool{false, true} {
		if p := n.winner(policies, operator, kind, name); p != nil {
			for key, v := range p.Definition {
				if !operator || key != DeadLetterExchange && key != DeadLetterKey {
					set(key, Setting{v, p.Policy})
				}
			}
		}
	}
	for key, v := range arguments {
		// Every argument that the broker acts on starts with "x-", except the alternate exchange.
		if name, prefixed := strings.CutPrefix(key, "x-"); prefixed != (name == AlternateExchange) && name != "queue-type" {
			// On a quorum queue, a policy's overflow beats the argument.
			if _, byPolicy := settings[name]; !byPolicy || name != "overflow" || kind != "quorum" {
				set(name, Setting{Value: v})
			}
		}
	}
	return settings
}
