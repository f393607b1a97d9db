package symfony

import (
	"regexp"
	"slices"
	"strings"
)

// worker is one messenger:consume command.
type worker struct {
	receivers, queues, excluded []string
	all, forcesBus              bool
	// documented is set for one that is only described or commented out, or that a variable completes, and so says nothing of what else runs.
	documented bool
}

var (
	optionWithValue = regexp.MustCompile(`^(--(limit|failure-limit|memory-limit|time-limit|sleep|bus|queues|exclude-receivers|env)|-[lfmtbe])$`)
	// noReceiver matches an option, or a number: the value of an option that may go without one, or the start of 2>&1.
	noReceiver = regexp.MustCompile(`^(-.*|\d+)$`)
)

func readWorker(arguments string, documented bool) worker {
	w := worker{documented: documented}
	words := strings.FieldsFunc(arguments, func(r rune) bool { return strings.ContainsRune(" \t\n\"',[]\\=", r) })
	for i, word := range words {
		switch option := words[max(i-1, 0)]; {
		case i == 0 || !optionWithValue.MatchString(option):
			if w.all = w.all || word == "--all"; !noReceiver.MatchString(word) {
				w.receivers = append(w.receivers, word)
				w.documented = w.documented || isVariable(word) && (i == 0 || !strings.HasPrefix(option, "--"))
			}
		case option == "--queues":
			w.queues = append(w.queues, word)
		case option == "--exclude-receivers":
			w.excluded = append(w.excluded, word)
		case option == "--bus" || option == "-b":
			w.forcesBus = true
		}
	}
	return w
}

func isVariable(word string) bool { return strings.ContainsAny(word, "$%{") }

// consumes reports whether the command is sure to take from a transport. Sole is the application's only one, or nil.
func (w worker) consumes(t, sole *transport) bool {
	if w.all {
		return !slices.Contains(w.excluded, t.name) && !slices.ContainsFunc(w.excluded, isVariable)
	}
	return w.receivers == nil && t == sole && !w.documented || slices.ContainsFunc(w.receivers, func(word string) bool {
		if strings.ContainsAny(word, "*+?") { // since Symfony 8.1
			matches, _ := regexp.MatchString("^(?:"+word+")$", t.name)
			return matches
		}
		return word == t.name || word == "messenger.transport."+t.name
	})
}

// soleTransport gives the transport that a command with no argument consumes, or nil if it would have to ask.
func (s *scanner) soleTransport() *transport {
	consumable := slices.DeleteFunc(slices.Clone(s.transports), func(t *transport) bool {
		return strings.HasPrefix(text(t.settings.Entry("dsn").Value), "sync://")
	})
	if len(consumable) != 1 {
		return nil
	}
	return consumable[0]
}
