package symfony

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/scan/engine/interpret"
	"github.com/evcatalog/evcatalog/internal/scan/lexicon"
)

// transport is one entry under framework.messenger.transports.
type transport struct {
	name     string
	at       facts.Position
	settings *interpret.List
	// options is nil unless the transport is AMQP. It has what the DSN says merged in.
	options *interpret.List
	// fromPath is the name that the DSN gives to an exchange or a queue that has none.
	fromPath interpret.Value
	// vhost is empty unless it is known.
	vhost string
	// vhostIsSet is true where a deployment gives it.
	vhostIsSet bool
	// published holds the classes that the application was seen to send to it.
	published []string
}

func (t *transport) exchange() interpret.Value {
	if name := child(t.options, "exchange").Entry("name").Value; !interpret.Absent(name) {
		return name
	}
	return t.fromPath
}

// queues gives each queue's name and options, and whether the configuration names them.
func (t *transport) queues() (queues []interpret.Entry, explicit bool) {
	configured := t.options.Entry("queues")
	switch configured.Value.(type) {
	case nil, interpret.Null:
		return []interpret.Entry{{Key: t.fromPath, At: t.at}}, false
	case *interpret.Unknown:
		return []interpret.Entry{{Key: configured.Value, Value: configured.Value, At: configured.At}}, true
	}
	for i, e := range interpret.AsList(configured.Value).All() {
		// In a plain list the names are the indexes, whatever was meant.
		e.Key, e.At = cmp.Or[interpret.Value](e.Key, interpret.Number(i)), cmp.Or(e.At, t.at)
		queues = append(queues, e)
	}
	return queues, true
}

func (s *scanner) transport(name string) *transport {
	if i := slices.IndexFunc(s.transports, func(t *transport) bool { return t.name == name }); i >= 0 {
		return s.transports[i]
	}
	return nil
}

// readTransports merges the documents. A later one replaces each option whole.
func (s *scanner) readTransports(messenger *interpret.List) {
	for _, e := range child(messenger, "transports").All() {
		t := s.transport(text(e.Key))
		if t == nil {
			t = &transport{name: text(e.Key), at: e.At, settings: &interpret.List{}}
			s.transports = append(s.transports, t)
		}
		settings := interpret.AsList(e.Value)
		if settings == nil {
			settings = &interpret.List{Entries: []interpret.Entry{{Key: interpret.Literal("dsn"), Value: e.Value, At: e.At}}}
		}
		options := &interpret.List{Entries: slices.Concat(child(t.settings, "options").All(), child(settings, "options").All())}
		t.settings.Entries = append(slices.Concat(t.settings.Entries, settings.Entries), interpret.Entry{Key: interpret.Literal("options"), Value: options})
	}
}

// otherTransportsOptions are those of Doctrine, Redis, SQS and Beanstalkd, which AMQP refuses.
var otherTransportsOptions = strings.Fields(`table_name queue_name use_notify redeliver_timeout check_delayed_interval get_notify_timeout
	stream group consumer delete_after_ack stream_max_entries access_key region visibility_timeout wait_time tube_name ttr`)

// readDSN keeps only the DSN's path and query: what is before them may be a password.
func (s *scanner) readDSN(t *transport) {
	options, dsn := child(t.settings, "options"), t.settings.Entry("dsn")
	var holes []*interpret.Unknown
	var spelled string
	whole := s.Text(dsn.Value)
	for _, piece := range whole.Pieces {
		if spelled += piece.Text; piece.Hole != nil {
			spelled, holes = spelled+facts.Hole, append(holes, piece.Hole)
		}
	}
	scheme, rest, _ := strings.Cut(spelled, "://")
	isAMQP, unknown := scheme == "amqp" || scheme == "amqps", strings.HasPrefix(spelled, facts.Hole)
	hasOption := func(name string) bool { return options.Entry(name).Value != nil }
	hasOptions := hasOption("exchange") || hasOption("queues")
	// A placeholder such as "sync://" in .env stands for what the deployment sets.
	standsIn := hasOptions && len(whole.Sources) > 0 && slices.Contains([]string{"", "sync", "in-memory", "doctrine", "null", "redis"}, scheme)
	if !isAMQP && !standsIn && (!unknown || !hasOptions && slices.ContainsFunc(otherTransportsOptions, hasOption) || !hasOptions &&
		!lexicon.BrokerSetting.Has(holes[0].Name) &&
		s.project.manifest.Require["symfony/amqp-messenger"] == "") {
		return
	}
	rest, query, _ := strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
	if !isAMQP {
		_, query, _ = strings.Cut(spelled, "?")
		rest = facts.Hole
	}
	// Each hole goes back in its place; those before the kept part are dropped.
	holes = holes[max(0, len(holes)-strings.Count(rest+query, facts.Hole)):]
	restore := func(part string, before int) interpret.Value {
		parts := []interpret.Value{&interpret.Text{Pieces: []interpret.Piece{{}}, Defaults: whole.Defaults, Sources: whole.Sources}}
		for i, fixed := range strings.Split(part, facts.Hole) {
			if i > 0 && before+i <= len(holes) {
				parts = append(parts, holes[before+i-1])
			} else if i > 0 {
				parts = append(parts, &interpret.Unknown{
					Name: cmp.Or(strings.Join(whole.Defaults, "_"), "dsn"), Lost: facts.Step{At: dsn.At, What: "the DSN here is not that of a broker"},
				})
			}
			parts = append(parts, interpret.Literal(fixed))
		}
		return s.Join(parts...)
	}
	_, path, _ := strings.Cut(rest, "/")
	t.fromPath = interpret.Literal("messages")
	if segments := strings.Split(strings.Trim(path, "/"), "/"); len(segments) > 1 {
		t.fromPath = restore(segments[1], strings.Count(rest[:strings.LastIndex(rest, "/"+segments[1])], facts.Hole))
	} else if rest == facts.Hole {
		unnamed := &interpret.Unknown{
			Name: t.name + ".name", Lost: facts.Step{At: dsn.At, What: "the DSN here is not that of a broker, and the options give no name"},
		}
		if t.fromPath = unnamed; len(holes) > 0 {
			unnamed.Lost = holes[0].Lost
		}
	}
	t.options = options
	before := strings.Count(rest, facts.Hole)
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		key, value, _ := strings.Cut(pair, "=")
		key, _ = url.QueryUnescape(key)
		value, _ = url.QueryUnescape(value)
		t.options = withOption(t.options, strings.Split(strings.ReplaceAll(key, "]", ""), "["), restore(value, before), dsn.At)
		before += strings.Count(pair, facts.Hole)
	}
	if configured := t.options.Entry("vhost").Value; configured != nil {
		t.vhost = text(configured)
	} else if first, _, _ := strings.Cut(strings.Trim(path, "/"), "/"); isAMQP && !strings.Contains(cmp.Or(first, rest), facts.Hole) {
		t.vhost, _ = url.QueryUnescape(cmp.Or(first, "/"))
		t.vhostIsSet = len(whole.Defaults) == 0
	}
}

// commonVhost gives the vhost of all the transports, or "".
func commonVhost(amqp []*transport) (vhost string, isSet bool) {
	if len(amqp) == 0 || slices.ContainsFunc(amqp, func(t *transport) bool { return t.vhost != amqp[0].vhost }) ||
		facts.WithoutPasswords(amqp[0].vhost) != amqp[0].vhost {
		return "", false
	}
	return amqp[0].vhost, amqp[0].vhostIsSet
}

// withOption sets "queues[audit][binding_keys][]" in a copy of the options.
func withOption(l *interpret.List, path []string, v interpret.Value, at facts.Position) *interpret.List {
	if len(path) > 1 {
		v = withOption(child(l, path[0]), path[1:], v, at)
	}
	e, entries := interpret.Entry{Key: interpret.Literal(path[0]), Value: v, At: at}, slices.Clone(l.All())
	for i, old := range entries {
		// A list in the query replaces the options' by place.
		position, _ := interpret.Fixed(cmp.Or[interpret.Value](old.Key, interpret.Number(i)))
		if position == path[0] || path[0] == "" && old.Key == nil {
			entries[i] = e
			return &interpret.List{Entries: entries}
		}
	}
	return &interpret.List{Entries: append(entries, e)}
}
