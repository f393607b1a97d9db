package graph

import (
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// links says which keys there are, and what each is seen to be sent with.
type links struct {
	services  []facts.Service
	constants []facts.Constant

	keys map[string]bool
	// inContracts holds the keys of the contracts.
	inContracts map[string]bool
	keysOf      map[facts.Carried][]string
	// withoutFixedKey marks what is sent with no key, or with one that has a run-time part.
	withoutFixedKey map[facts.Carried]bool
	// unresolved is set where some publish has a key that is not known.
	unresolved bool
}

func (l *links) index() {
	if l.keys != nil {
		return
	}
	l.keys, l.keysOf, l.withoutFixedKey = map[string]bool{}, map[facts.Carried][]string{}, map[facts.Carried]bool{}
	l.inContracts = map[string]bool{}
	for _, c := range l.constants {
		l.keys[c.Value], l.inContracts[c.Value] = true, true
	}
	for _, s := range l.services {
		for _, b := range s.Bindings {
			l.keys[b.Key.Text] = true
		}
		for _, p := range s.Publishes {
			l.keys[p.Key.Text], l.unresolved = true, l.unresolved || p.Key.Unresolved()
			for _, c := range p.Carries {
				l.keysOf[c] = union(l.keysOf[c], []string{p.Key.Text})
				l.withoutFixedKey[c] = l.withoutFixedKey[c] || p.Key.Template || p.Key.Text == ""
			}
		}
	}
}

// selector is the one class, header or field by which a consumer's handler is chosen.
type selector struct {
	subject facts.Subject
	// repeatsKey is set where most of the values that the consumer names are keys, and none is sent under another.
	repeatsKey bool
	// allValuesHaveKeys is set where every value that it may handle belongs to one key, so that none is left for a new event.
	allValuesHaveKeys bool
	values            []string
}

func (s *selector) carrying(m message, value string) message {
	carried := facts.Carried{Field: s.subject.Field, Path: s.subject.Path, Value: value}
	return message{exchange: m.exchange, key: m.key, carries: []facts.Carried{carried}, supposing: m.supposing}
}

func (x *dispatchIndex) findSelector(l *links) *selector {
	s, plain := &selector{}, true
	for _, b := range x.Branches {
		b.When.Tests(func(test facts.Condition) {
			same := s.values == nil || test.Subject.Field == s.subject.Field && test.Subject.Path == s.subject.Path
			switch {
			case test.Subject.Field == facts.FieldBus, !same, test.Op == facts.OpPrefix && b.Verdict != facts.Handled:
			case test.Op != facts.OpEquals || test.Subject.Edits != nil || test.Subject.Field.Routes():
				plain = false
			default:
				s.subject = test.Subject
				for _, v := range test.Values {
					s.values = append(s.values, v.Text)
				}
			}
		})
	}
	if !plain || s.values == nil {
		return &selector{}
	}
	l.index()
	hinted := map[string][]string{}
	for _, hint := range x.Hints {
		hinted[hint.Value] = union(hinted[hint.Value], []string{hint.Key})
	}
	slices.Sort(s.values)
	s.values, s.repeatsKey, s.allValuesHaveKeys = slices.Compact(s.values), true, !l.unresolved
	named := 0
	for _, value := range s.values {
		carried := s.carrying(message{}, value).carries[0]
		keys := l.keysOf[carried]
		if l.keys[value] {
			named++
		}
		s.repeatsKey = s.repeatsKey && !slices.ContainsFunc(keys, func(key string) bool { return key != value })
		s.allValuesHaveKeys = s.allValuesHaveKeys && !l.withoutFixedKey[carried] &&
			(len(union(slices.Clone(keys), hinted[value])) == 1 || len(keys) == 0 && slices.Contains(x.Internal, value))
	}
	s.repeatsKey = s.repeatsKey && 2*named > len(s.values)
	return s
}

// judgeUnseen judges a message whose type no publish site shows by what the other events show. It reports false if they show nothing.
func (x *dispatchIndex) judgeUnseen(m message) (judgement, bool) {
	if m.links == nil || m.anyKey || m.key.Template || m.key.Text == "" {
		return x.judgeByHint(m, false)
	}
	if x.selector == nil {
		x.selector = x.findSelector(m.links)
	}
	s := x.selector
	if _, seen := m.carried(s.subject); seen || s.values == nil {
		return x.judgeByHint(m, false)
	}
	if _, named := slices.BinarySearch(s.values, m.key.Text); named || s.repeatsKey {
		outcome := x.judge(s.carrying(m, m.key.Text))
		if outcome.Verdict == facts.Unhandled {
			outcome.Reason = "the " + describeSubject(s.subject) + " by which it chooses holds the key"
		}
		return outcome, true
	}
	proven := x.Strict && m.unpublished && m.links.inContracts[m.key.Text] && s.allValuesHaveKeys
	if outcome, hinted := x.judgeByHint(m, proven); hinted || !proven {
		return outcome, hinted
	}
	outcome := x.judge(s.carrying(m, "\x01"))
	outcome.Reason = "each of its handlers takes the message of another key"
	return outcome, outcome.Verdict == facts.Unhandled
}
