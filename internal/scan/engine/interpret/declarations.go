package interpret

import (
	"slices"
	"strings"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// Declaration is an exchange or a queue as a client declares it. A nil part is not known.
type Declaration struct {
	At                                       facts.Position
	Name, Type, Arguments                    Value
	Durable, AutoDelete, Exclusive, Internal Value
	// AtOnce is set where the broker hears of it now, and not when a framework has put all declarations in order.
	AtOnce bool
}

func (m *Machine) flag(v Value) *bool { return Flag(m.Narrow(v)) }

// DeclareExchange records an exchange once for each name that it can have.
func (m *Machine) DeclareExchange(d Declaration) {
	m.Texts([]Value{d.Name}, func(names []*Text) {
		e := facts.Exchange{Evidence: facts.Evidence{At: d.At}, Durable: m.flag(d.Durable), AutoDelete: m.flag(d.AutoDelete), Internal: m.flag(d.Internal)}
		e.Type, _ = Fixed(m.Narrow(d.Type))
		e.Type = strings.ToLower(e.Type)
		e.Arguments, e.AllArguments = m.Arguments(d.Arguments)
		if e.Name = m.Name(names[0], Exchange, "", &e.Evidence); e.Name.Text != "" && !UnusedIn(names...) {
			m.Service.Exchanges = append(m.Service.Exchanges, e)
		}
	})
}

// DeclareQueue records a queue once for each name that it can have.
func (m *Machine) DeclareQueue(d Declaration) {
	m.Texts([]Value{d.Name}, func(names []*Text) {
		q := facts.Queue{Evidence: facts.Evidence{At: d.At}, Durable: m.flag(d.Durable), AutoDelete: m.flag(d.AutoDelete), Exclusive: m.flag(d.Exclusive)}
		q.Arguments, q.AllArguments = m.Arguments(d.Arguments)
		if q.Name = m.Name(names[0], Queue, "", &q.Evidence); !UnusedIn(names...) {
			if d.AtOnce && m.catching == 0 && !slices.ContainsFunc(m.Service.Queues, func(known facts.Queue) bool { return known.Name == q.Name }) {
				q.BoundBefore = m.boundInThisRun(q.Name)
			}
			m.Service.Queues = append(m.Service.Queues, q)
		}
	})
}

// ServerNamed gives the name of a queue that the broker names. The label tells it from the program's others.
func (m *Machine) ServerNamed(label string) *Text {
	return m.Text(&Unknown{Name: strings.TrimSpace(facts.ServerNamed + " " + label)})
}

// Binding is one as a client makes it. An absent key is the empty one, and with no place it is where the key is fixed.
type Binding struct {
	At                                    facts.Position
	Exchange, Destination, Key, Arguments Value
	ToExchange                            bool
}

// Bind records a binding once for each combination of names.
func (m *Machine) Bind(given Binding) {
	if Absent(given.Key) {
		given.Key = Literal("")
	}
	m.Texts([]Value{given.Exchange, given.Destination, given.Key}, func(names []*Text) {
		if UnusedIn(names...) {
			return
		}
		b := facts.Binding{Evidence: facts.Evidence{At: given.At}, ToExchange: given.ToExchange, Constant: ConstantOf(names[2])}
		if b.At.IsZero() {
			b.At = m.Site(names[2]).At
		}
		role := map[bool]Role{true: Exchange, false: Queue}[b.ToExchange]
		b.Exchange, b.Destination = m.Name(names[0], Exchange, "binding", &b.Evidence), m.Name(names[1], role, "binding", &b.Evidence)
		b.Key = m.Name(names[2], Key, "binding", &b.Evidence)
		if b.Arguments, _ = m.Arguments(given.Arguments); b.Exchange.Text != "" {
			m.Service.Bindings, m.lastBound = append(m.Service.Bindings, b), bound{b, m.frame}
		}
	})
}

// AddConsumer records a consumer once for each name that its queue can have.
func (m *Machine) AddConsumer(queue Value, at facts.Position, d facts.Dispatch, receiving facts.Receiving) {
	m.Texts([]Value{queue}, func(names []*Text) {
		c := facts.Consumer{Evidence: facts.Evidence{At: at}, Dispatch: d, Receiving: receiving}
		if !UnusedIn(names...) {
			c.Queue = m.Name(names[0], Queue, "consumer", &c.Evidence)
			m.Service.Consumers = append(m.Service.Consumers, c)
		}
	})
}

// Subscriptions puts off the consumers that code starts, until all else has run and every handler is registered.
type Subscriptions struct {
	waiting []func()
}

// Add notes a consumer that is started here. Receive is what the client does with one message, and may add to receiving.
func (s *Subscriptions) Add(m *Machine, queue Value, receiving *facts.Receiving, receive func()) {
	at, in, queue := m.Site(m.Narrow(queue)).At, m.frame.method.Class, m.Narrow(queue)
	if m.Consuming() { // a reply that a handler waits for
		return
	}
	path := m.path
	s.waiting = append(s.waiting, func() {
		d := m.Consume(in, at, func() { m.under(path, receive) })
		m.Enter(in, at, func() { m.under(path, func() { m.AddConsumer(queue, at, d, *receiving) }) })
	})
}

// Run follows the consumers.
func (s *Subscriptions) Run() {
	for ; len(s.waiting) > 0; s.waiting = s.waiting[1:] {
		s.waiting[0]()
	}
}

// bound is a binding, and the call that made it.
type bound struct {
	facts.Binding
	frame *frame
}

// boundInThisRun gives the place of the latest binding if that is of the queue, and the running function has made it.
func (m *Machine) boundInThisRun(queue facts.Name) (at facts.Position) {
	if last := m.lastBound; last.frame == m.frame && last.Destination == queue && !last.ToExchange {
		return last.At
	}
	return at
}
