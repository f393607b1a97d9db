//go:build unix

// Package rabbittest gives tests a throwaway RabbitMQ node on loopback.
package rabbittest

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	rabbithole "github.com/michaelklishin/rabbit-hole/v2"
)

// Node is a running broker with the management, shovel and federation plugins.
// Its administrator is guest, with the password guest.
type Node struct {
	// API is the management API's URL, without credentials.
	API   string
	Admin *rabbithole.Client

	amqpAddress string
	dir, bin    string
	env         []string
	processes   []*exec.Cmd
}

// prefixVariable names a conda prefix that has a server to use instead of Debian's.
const prefixVariable = "EVCATALOG_TEST_RABBITMQ"

var (
	errNoServer = errors.New("there is no RabbitMQ server: install Debian's rabbitmq-server, or set " +
		prefixVariable + " to a conda prefix that has conda-forge's")
	shared    *Node
	startOnce = sync.OnceValue(func() error {
		shared = &Node{}
		return shared.start()
	})
)

// Shared gives the test binary's one node, starting it on first use. Without a
// server the test is skipped, or fails under CI=true. TestMain must call Stop.
func Shared(t testing.TB) *Node {
	t.Helper()
	err := startOnce()
	if errors.Is(err, errNoServer) && os.Getenv("CI") != "true" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	return shared
}

// Stop ends the shared node, if it was started.
func Stop() {
	if shared == nil {
		return
	}
	for _, p := range shared.processes {
		_ = syscall.Kill(-p.Process.Pid, syscall.SIGKILL) // its data is thrown away anyway
		_ = p.Wait()
	}
	_ = os.RemoveAll(shared.dir)
}

func (n *Node) start() (err error) {
	// Not the wrappers on the PATH: they switch user or directory.
	path, prefix := "/usr/bin:/bin", os.Getenv(prefixVariable)
	if n.bin = "/usr/lib/rabbitmq/bin"; prefix != "" {
		n.bin, path = filepath.Join(prefix, "lib/rabbitmq/sbin"), filepath.Join(prefix, "bin")+":"+path
	}
	if _, err := os.Stat(filepath.Join(n.bin, "rabbitmq-server")); err != nil {
		return errNoServer
	}
	if n.dir, err = os.MkdirTemp("", "rabbittest"); err != nil {
		return err
	}
	ports, err := freePorts(5)
	if err != nil {
		return err
	}
	if err := n.configure(path, ports); err != nil {
		return err
	}
	// Left to itself, Erlang starts an epmd that outlives the node.
	epmd := filepath.Join(cmp.Or(prefix, "/usr"), "bin/epmd")
	if err := errors.Join(n.spawn(epmd), n.spawn(filepath.Join(n.bin, "rabbitmq-server"))); err != nil {
		return err
	}
	return n.waitUntilReady()
}

func freePorts(count int) (ports []int, err error) {
	for range count {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		ports = append(ports, listener.Addr().(*net.TCPAddr).Port)
	}
	return ports, nil
}

func (n *Node) configure(path string, ports []int) error {
	n.amqpAddress, n.API = fmt.Sprint("127.0.0.1:", ports[0]), fmt.Sprint("http://127.0.0.1:", ports[1])
	in := func(name string) string { return filepath.Join(n.dir, name) }
	n.env = []string{
		"PATH=" + path, "HOME=" + n.dir, "LANG=C.UTF-8", "ERL_EPMD_ADDRESS=127.0.0.1", fmt.Sprint("ERL_EPMD_PORT=", ports[2]),
		"ERL_FLAGS=-kernel inet_dist_use_interface {127,0,0,1} -start_epmd false", "ERL_CRASH_DUMP=" + in("crash.dump"),
		fmt.Sprintf("RABBITMQ_NODENAME=test%d@localhost", ports[0]), fmt.Sprint("RABBITMQ_DIST_PORT=", ports[3]),
		fmt.Sprint("RABBITMQ_CTL_DIST_PORT_MIN=", ports[4]), fmt.Sprint("RABBITMQ_CTL_DIST_PORT_MAX=", ports[4]),
		"RABBITMQ_CONF_ENV_FILE=" + in("env.conf"), "RABBITMQ_CONFIG_FILE=" + in("rabbitmq.conf"),
		"RABBITMQ_ENABLED_PLUGINS_FILE=" + in("plugins"), "RABBITMQ_MNESIA_BASE=" + in("data"), "RABBITMQ_LOG_BASE=" + in("log"),
		fmt.Sprintf("RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=-rabbitmq_tracing directory %q", in("traces")),
	}
	conf := fmt.Sprintf("listeners.tcp.1 = %s\nmanagement.tcp.ip = 127.0.0.1\nmanagement.tcp.port = %d\n", n.amqpAddress, ports[1])
	conf += "management.rates_mode = detailed\n"
	return errors.Join(
		os.WriteFile(in("rabbitmq.conf"), []byte(conf), 0o600),
		os.WriteFile(in("plugins"), []byte("[rabbitmq_management,rabbitmq_shovel,rabbitmq_federation,rabbitmq_tracing].\n"), 0o600),
		os.WriteFile(in("env.conf"), nil, 0o600),
	)
}

func (n *Node) spawn(program string) error {
	log, err := os.Create(filepath.Join(n.dir, filepath.Base(program)+".out"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = n.dir, n.env, log, log, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return err
	}
	n.processes = append(n.processes, cmd)
	return nil
}

func (n *Node) waitUntilReady() (err error) {
	if n.Admin, err = rabbithole.NewClient(n.API, "guest", "guest"); err != nil {
		return err
	}
	for deadline := time.Now().Add(3 * time.Minute); time.Now().Before(deadline); time.Sleep(200 * time.Millisecond) {
		if _, err = n.Admin.Whoami(); err != nil {
			continue
		}
		var conn net.Conn
		if conn, err = net.Dial("tcp", n.amqpAddress); err == nil {
			return conn.Close()
		}
	}
	output, _ := os.ReadFile(filepath.Join(n.dir, "rabbitmq-server.out"))
	return fmt.Errorf("the node did not start: %w\n%s", err, output)
}

// Vhost makes a vhost for one test, open to guest, and gives its name.
func (n *Node) Vhost(t testing.TB) string {
	t.Helper()
	name := strings.ReplaceAll(t.Name(), "/", "-")
	path := url.PathEscape(name)
	n.send(t, http.MethodPut, "vhosts/"+path, nil)
	t.Cleanup(func() { n.send(t, http.MethodDelete, "vhosts/"+path, nil) })
	n.send(t, http.MethodPut, "permissions/"+path+"/guest", []byte(`{"configure": ".*", "write": ".*", "read": ".*"}`))
	return name
}

// Import loads a definitions file into a vhost.
func (n *Node) Import(t testing.TB, vhost string, definitions []byte) {
	t.Helper()
	n.send(t, http.MethodPost, "definitions/"+url.PathEscape(vhost), definitions)
}

func (n *Node) send(t testing.TB, method, path string, body []byte) {
	t.Helper()
	request, err := http.NewRequest(method, n.AdminURL()+"/api/"+path, bytes.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if reply, _ := io.ReadAll(response.Body); response.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s %s: %s: %s", method, path, response.Status, reply)
	}
}

// AMQP gives the URL by which guest connects to a vhost.
func (n *Node) AMQP(vhost string) string {
	return "amqp://guest:guest@" + n.amqpAddress + "/" + url.PathEscape(vhost)
}

// AdminURL gives the management API's URL with guest's credentials in it.
func (n *Node) AdminURL() string { return strings.Replace(n.API, "//", "//guest:guest@", 1) }

// Ctl runs rabbitmqctl and gives its output.
func (n *Node) Ctl(t testing.TB, args ...string) []byte {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), filepath.Join(n.bin, "rabbitmqctl"), args...)
	cmd.Dir, cmd.Env, cmd.Stderr = n.dir, n.env, t.Output()
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("rabbitmqctl %s: %v", args, err)
	}
	return output
}

// Version waits for the overview, which fails for the first moments of a 4.x node.
func (n *Node) Version(t testing.TB) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(200 * time.Millisecond) {
		if overview, err := n.Admin.Overview(); err == nil {
			return overview.RabbitMQVersion
		} else if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

// Trace starts the tracing plugin on a vhost, and gives the file that it writes.
func (n *Node) Trace(t testing.TB, vhost string) (path string) {
	t.Helper()
	n.send(t, http.MethodPut, "traces/"+url.PathEscape(vhost)+"/recording", []byte(`{"format": "json", "pattern": "#"}`))
	return filepath.Join(n.dir, "traces", "recording.log")
}
