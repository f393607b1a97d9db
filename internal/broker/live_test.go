//go:build unix

package broker

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	rabbithole "github.com/michaelklishin/rabbit-hole/v2"

	"github.com/evcatalog/evcatalog/internal/model/topology"
	"github.com/evcatalog/evcatalog/test/rabbittest"
)

func TestMain(m *testing.M) {
	defer rabbittest.Stop()
	m.Run()
}

const secret = "s3cret"

const liveDefinitions = `{
	"exchanges": [{"name": "events", "type": "topic", "durable": true, "auto_delete": false, "arguments": {}}],
	"queues": [{"name": "mail", "durable": true, "auto_delete": false, "arguments": {"x-queue-type": "classic"}}],
	"bindings": [{"source": "events", "destination": "mail", "destination_type": "queue", "routing_key": "user.*", "arguments": {}}],
	"policies": [{"name": "dl", "pattern": "^m", "apply-to": "queues", "priority": 1, "definition": {"dead-letter-exchange": "dlx"}}]
}`

// liveVhost makes a vhost with liveDefinitions in it.
func liveVhost(t *testing.T) (*rabbittest.Node, string) {
	node := rabbittest.Shared(t)
	vhost := node.Vhost(t)
	node.Import(t, vhost, []byte(liveDefinitions))
	return node, vhost
}

func succeed(t *testing.T) func(*http.Response, error) {
	return func(response *http.Response, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		_ = response.Body.Close()
	}
}

// addUser makes a user who may do nothing but look at the vhosts.
func addUser(t *testing.T, node *rabbittest.Node, name, tag string, vhosts ...string) {
	succeed(t)(node.Admin.PutUser(name, rabbithole.UserSettings{Password: secret, Tags: rabbithole.UserTags{tag}})) //nolint:bodyclose // succeed does
	for _, vhost := range vhosts {
		nothing := rabbithole.Permissions{Configure: "^$", Write: "^$", Read: "^$"}
		succeed(t)(node.Admin.UpdatePermissionsIn(vhost, name, nothing)) //nolint:bodyclose // succeed does
	}
}

func readLive(t *testing.T, conn Connection) (topology.Topology, error) {
	conn.Timeout, conn.Now = cmp.Or(conn.Timeout, time.Minute), time.Unix(1, 0)
	return ReadLive(t.Context(), conn)
}

// expectRead checks that a connection gives liveDefinitions, and no secret.
func expectRead(t *testing.T, conn Connection, vhost string) topology.Topology {
	t.Helper()
	read, err := readLive(t, conn)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"exchange V events topic", "bind V events -> queue mail user.*", `policy V dl ^m queues 1 {"dead-letter-exchange":"dlx"}`} {
		if !slices.Contains(describe(read), strings.Replace(want, "V", vhost, 1)) {
			t.Errorf("%q is not among %q", want, describe(read))
		}
	}
	if all, err := json.Marshal(read); err != nil || strings.Contains(string(all), secret) {
		t.Errorf("the topology holds a secret: %s, %v", all, err)
	}
	return read
}

func expectRefusal(t *testing.T, conn Connection, want string) {
	t.Helper()
	if _, err := readLive(t, conn); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v, want %q and no password", err, want)
	}
}

// proxyTo stands in front of the node, and fails the test on anything but a GET.
func proxyTo(t *testing.T, node *rabbittest.Node) http.Handler {
	target, _ := url.Parse(node.API)
	proxy := httputil.NewSingleHostReverseProxy(target)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet {
			t.Errorf("sent %s %s", r.Method, r.URL)
		}
		proxy.ServeHTTP(w, r)
	})
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func TestWaysToTypeTheURL(t *testing.T) {
	node, vhost := liveVhost(t)
	prefixed := serve(t, http.StripPrefix("/rabbit", proxyTo(t, node)).ServeHTTP) + "/rabbit"
	for _, address := range []string{
		node.API, node.API + "/", node.API + "/api", node.API + "/api/",
		node.API + "/#/queues", strings.TrimPrefix(node.API, "http://"), prefixed, prefixed + "/api",
	} {
		expectRead(t, Connection{URL: address, User: "guest", Password: "guest", Vhost: vhost}, vhost)
	}
	expectRead(t, Connection{URL: node.AdminURL()}, vhost)
	expectRefusal(t, Connection{URL: node.AdminURL() + "/wrong"}, "404 Not Found. Give the address of the management UI")
	expectRefusal(t, Connection{URL: strings.Replace(node.AMQP("/"), ":guest", ":"+secret, 1)},
		"is for AMQP, but evcatalog reads the management API: try http://127.0.0.1:15672")
	expectRefusal(t, Connection{URL: strings.Replace(strings.TrimSuffix(node.AMQP(""), "/"), "amqp", "http", 1)}, "does not speak HTTP")
	expectRefusal(t, Connection{URL: strings.Replace(node.API, "//", "//user:"+secret+"/x@", 1)}, "percent-encoded")
}

func TestAVhostWithAnAwkwardName(t *testing.T) {
	t.Run("a+b%é?#", func(t *testing.T) {
		node, vhost := liveVhost(t)
		expectRead(t, Connection{URL: node.AdminURL(), Vhost: vhost}, vhost)
	})
}

func TestWhatAUserCannotSeeIsSaid(t *testing.T) {
	node, vhost := liveVhost(t)
	upstream := rabbithole.FederationDefinition{Uri: rabbithole.URISet{strings.Replace(node.AMQP("far"), ":guest", ":"+secret, 1)}}
	succeed(t)(node.Admin.PutFederationUpstream(vhost, "up", upstream)) //nolint:bodyclose // succeed does
	addUser(t, node, "least", "management", vhost)
	addUser(t, node, "policymaker", "policymaker", vhost)

	least := expectRead(t, Connection{URL: node.API, User: "least", Password: secret}, vhost)
	if said := strings.Join(describe(least), "\n"); !strings.Contains(said, "may not see shovels or federation upstreams") ||
		!strings.Contains(said, "may see only the vhosts") {
		t.Errorf("it does not say what is hidden: %s", said)
	}
	if more := expectRead(t, Connection{URL: node.API, User: "policymaker", Password: secret, Vhost: vhost}, vhost); len(more.Links) != 1 ||
		len(more.Unseen) != 0 {
		t.Errorf("a policymaker sees %q", describe(more))
	}
}

func TestUsersWhoAreRefused(t *testing.T) {
	node, vhost := liveVhost(t)
	addUser(t, node, "outsider", "management")
	addUser(t, node, "untagged", "none", vhost)
	addUser(t, node, "monitor", "monitoring", vhost)
	expectRefusal(t, Connection{URL: node.API}, "it wants credentials")
	expectRefusal(t, Connection{URL: strings.Replace(node.AdminURL(), ":guest", ":"+secret, 1)}, "it refused user guest. Check the password")
	expectRefusal(t, Connection{URL: node.API, User: "untagged", Password: secret}, "the management tag")
	expectRefusal(t, Connection{URL: node.API, User: "outsider", Password: secret}, "may see no vhost")
	expectRefusal(t, Connection{URL: node.API, User: "outsider", Password: secret, Vhost: vhost}, "may not see vhost")
	expectRefusal(t, Connection{URL: node.AdminURL(), Vhost: "nope"}, `has no vhost "nope"`)
	expectRefusal(t, Connection{URL: node.API, Token: secret}, "it refused the token")
	// A monitor sees every vhost's name, whether or not it may look inside.
	read := expectRead(t, Connection{URL: node.API, User: "monitor", Password: secret}, vhost)
	if !slices.Contains(describe(read), ` ! user monitor may not look into vhost "/", so it is left out`) {
		t.Errorf("it does not say what is hidden: %q", describe(read))
	}
}

func TestABearerToken(t *testing.T) {
	node, vhost := liveVhost(t)
	gateway := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+secret {
			r.SetBasicAuth("guest", "guest")
		}
		proxyTo(t, node).ServeHTTP(w, r)
	})
	expectRead(t, Connection{URL: gateway, Token: secret, Vhost: vhost}, vhost)
}

func TestServerErrorsAreRetriedAFewTimes(t *testing.T) {
	node, vhost := liveVhost(t)
	var failures atomic.Int32
	flaky := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, "/bindings/") && failures.Add(-1) >= 0 {
			http.Error(w, secret, http.StatusServiceUnavailable)
			return
		}
		proxyTo(t, node).ServeHTTP(w, r)
	})
	conn := Connection{URL: flaky, User: "guest", Password: "guest", Vhost: vhost}
	failures.Store(maxAttempts - 1)
	expectRead(t, conn, vhost)
	failures.Store(maxAttempts)
	expectRefusal(t, conn, "it answered 503 Service Unavailable 3 times")
}

func TestServersThatAreNoBroker(t *testing.T) {
	reply := func(body string) Connection {
		return Connection{User: "u", Password: secret, URL: serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(body)) })}
	}
	expectRefusal(t, reply("<html>"+secret+"</html>"), "it may be an HTML page")
	expectRefusal(t, reply("{}"), "not the management API's JSON")
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	expectRefusal(t, Connection{URL: silent, Timeout: 50 * time.Millisecond}, "no answer within 50ms")
	gone := httptest.NewServer(nil)
	gone.Close()
	expectRefusal(t, Connection{URL: strings.Replace(gone.URL, "//", "//u:"+secret+"@", 1)}, "connection refused. Check the address")
}
