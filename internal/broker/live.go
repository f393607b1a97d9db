package broker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	rabbithole "github.com/michaelklishin/rabbit-hole/v2"

	"github.com/evcatalog/evcatalog/internal/model/facts"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// Connection says how to reach the management API.
type Connection struct {
	// URL may hold "user:password@", which beats User and Password.
	URL, User, Password, Token string
	CAFile, CertFile, KeyFile  string
	// Vhost, if set, is the only one that is read.
	Vhost string
	// Timeout is for the whole read.
	Timeout time.Duration
	// Now is the time to record as that of the read.
	Now time.Time
}

type session struct {
	Connection
	builder
	// endpoint holds no credentials, so it can be shown.
	endpoint  string
	client    *rabbithole.Client
	transport *transport
	// detailed counts the exchanges that were asked about one by one.
	hasDetailedRates bool
	detailed         int
}

// ReadLive reads a broker's topology, with GET requests only.
func ReadLive(ctx context.Context, conn Connection) (topology.Topology, error) {
	ctx, cancel := context.WithTimeout(ctx, conn.Timeout)
	defer cancel()
	s := &session{Connection: conn}
	s.Numbers = topology.Numbers{
		Queues: map[topology.Ref]*topology.QueueNumbers{}, Exchanges: map[topology.Ref]*topology.ExchangeNumbers{}, Vhosts: map[string]*topology.VhostNumbers{},
	}
	err := s.parseURL()
	if err == nil {
		s.transport, err = newTransport(ctx, conn)
	}
	if err == nil {
		s.client, err = rabbithole.NewTLSClient(s.endpoint, s.User, s.Password, s.transport)
	}
	if err == nil {
		err = s.read()
	}
	s.ReadAt = conn.Now.UTC().Truncate(time.Second)
	return s.Topology, err
}

// Endpoint gives the address of the management UI, without credentials, or "" if the URL is not valid.
func (conn Connection) Endpoint() string {
	s := &session{Connection: conn}
	_ = s.parseURL()
	return s.endpoint
}

// parseURL never quotes the URL in an error: it may hold a password.
func (s *session) parseURL() error {
	raw := strings.TrimSpace(s.URL)
	if !strings.Contains(raw, "://") {
		raw = "http://" + raw
	}
	u, err := url.Parse(raw)
	switch {
	case err != nil, u.Host == "", strings.Contains(u.Path+u.RawQuery+u.Fragment, "@"):
		return errors.New("the broker URL cannot be parsed: write it as http://user:password@host:15672, with any of / ? # % in the password " +
			"percent-encoded, or put the password in EVCATALOG_BROKER_PASSWORD")
	case strings.HasPrefix(u.Scheme, "amqp"):
		return fmt.Errorf("the broker URL is for AMQP, but evcatalog reads the management API: try http://%s", net.JoinHostPort(u.Hostname(), "15672"))
	case u.Scheme != "http" && u.Scheme != "https":
		return errors.New("the broker URL must start with http:// or https://")
	}
	if u.User != nil {
		password, _ := u.User.Password()
		s.User, s.Password = u.User.Username(), cmp.Or(password, s.Password)
	}
	s.endpoint = u.Scheme + "://" + u.Host + strings.TrimSuffix(strings.TrimRight(u.EscapedPath(), "/"), "/api")
	return nil
}

// get is for what rabbit-hole's records lack.
func (s *session) get(path string, into any) error {
	request, err := http.NewRequestWithContext(s.transport.ctx, http.MethodGet, s.endpoint+"/api/"+path, nil)
	if err != nil {
		return err
	}
	request.SetBasicAuth(s.User, s.Password)
	response, err := (&http.Client{Transport: s.transport}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return errors.New(response.Status)
	}
	return json.NewDecoder(response.Body).Decode(into)
}

type vhostInfo struct {
	Name             string       `json:"name"`
	DefaultQueueType string       `json:"default_queue_type"`
	Stats            messageStats `json:"message_stats"`
}

func (s *session) read() error {
	me, err := s.client.Whoami()
	if err != nil || me.Name == "" {
		return s.explain(err, "")
	}
	var visible []vhostInfo
	if err := s.get("vhosts", &visible); err != nil {
		return s.explain(err, "")
	}
	var vhosts []string
	for _, v := range visible {
		vhosts = append(vhosts, v.Name)
	}
	slices.Sort(vhosts)
	switch seesAll := slices.Contains(me.Tags, "monitoring") || slices.Contains(me.Tags, "administrator"); {
	case s.Vhost != "" && seesAll && !slices.Contains(vhosts, s.Vhost):
		return fmt.Errorf("the broker at %s has no vhost %q: pass --vhost one of %q", s.endpoint, s.Vhost, vhosts)
	case s.Vhost != "":
		vhosts = []string{s.Vhost}
	case len(vhosts) == 0:
		return fmt.Errorf("user %s may see no vhost on the broker at %s: %s", me.Name, s.endpoint, grant("VHOST", me.Name))
	case !seesAll:
		s.unseen(fmt.Sprintf("user %s may see only the vhosts %q, so any others are left out", me.Name, vhosts), "pass --vhost to say which one matters")
	}
	s.User = me.Name
	var overview struct {
		Version   string `json:"rabbitmq_version"`
		RatesMode string `json:"rates_mode"`
	}
	_ = s.get("overview", &overview) // all else works without it
	s.Version, s.hasDetailedRates = overview.Version, overview.RatesMode == "detailed"
	return s.readVhosts(vhosts, visible)
}

// readVhosts passes over those that a monitoring user may list but not look into, unless that is all.
func (s *session) readVhosts(vhosts []string, described []vhostInfo) error {
	var refusal error
	for _, s.vhost = range vhosts {
		err := s.readVhost()
		if err == nil {
			s.Vhosts = append(s.Vhosts, topology.Vhost{Name: s.vhost})
			if i := slices.IndexFunc(described, func(v vhostInfo) bool { return v.Name == s.vhost }); i >= 0 {
				s.Vhosts[len(s.Vhosts)-1].DefaultQueueType, s.Numbers.Vhosts[s.vhost] = described[i].DefaultQueueType, described[i].Stats.vhostNumbers()
			}
			continue
		}
		if refusal = s.explain(err, s.vhost); s.transport.status != http.StatusUnauthorized {
			return refusal
		}
		s.unseen(fmt.Sprintf("user %s may not look into vhost %q, so it is left out", s.User, s.vhost),
			"pass --vhost to say which one matters, or "+grant(s.vhost, s.User))
	}
	if len(s.Vhosts) == 0 {
		return refusal
	}
	return nil
}

func grant(vhost, user string) string {
	return fmt.Sprintf("run rabbitmqctl set_permissions -p %q %q '^$' '^$' '^$', which lets it look and nothing more", vhost, user)
}

func (s *session) unseen(message, fix string) {
	if p := (facts.Problem{Message: message, Fix: fix, Minor: true}); !slices.Contains(s.Unseen, p) {
		s.Unseen = append(s.Unseen, p)
	}
}

// readVhost uses only the per-vhost calls: the others answer a user who lacks
// access with an empty list instead of an error.
func (s *session) readVhost() error {
	if err := s.readPages("exchanges", exchangeColumns, func(ref topology.Ref, e counted) { s.Numbers.Exchanges[ref] = s.exchangeNumbers(e) }); err != nil {
		return err
	}
	if err := s.readPages("queues", queueColumns, func(ref topology.Ref, q counted) { s.Numbers.Queues[ref] = q.queueNumbers(s.Now) }); err != nil {
		return err
	}
	if err := s.readBindings(); err != nil {
		return err
	}
	parameters := func(component string) func(string) ([]rabbithole.RuntimeParameter, error) {
		return func(vhost string) ([]rabbithole.RuntimeParameter, error) {
			return s.client.ListRuntimeParametersIn(component, vhost)
		}
	}
	for _, optional := range []struct {
		what string
		read func() error
	}{
		{"policies", func() error { return readList(s, "policies", s.client.ListPoliciesIn) }},
		{"operator policies", func() error { return readList(s, "operator_policies", s.client.ListOperatorPoliciesIn) }},
		{"shovels or federation upstreams", func() error { return readList(s, "parameters", parameters("shovel")) }},
		{"shovels or federation upstreams", func() error { return readList(s, "parameters", parameters("federation-upstream")) }},
	} {
		switch err := optional.read(); {
		case err == nil, s.transport.status == http.StatusNotFound: // the plugin is not enabled
		case s.transport.status == http.StatusUnauthorized:
			s.unseen(fmt.Sprintf("user %s may not see %s, so any that the broker has are left out", s.User, optional.what),
				"if there are any, pass them with --definitions, or give the user the policymaker tag")
		default:
			return err
		}
	}
	return nil
}

// readList passes a reply through the same decoding as a definitions file.
func readList[T any](s *session, name string, list func(vhost string) ([]T, error)) error {
	replies, err := list(s.vhost)
	if err != nil {
		return err
	}
	for _, reply := range replies {
		var it item
		data, err := json.Marshal(reply)
		if err == nil {
			err = json.Unmarshal(data, &it)
		}
		if err == nil {
			err = s.add(name, it, topology.Origin{Source: topology.FromBroker})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
