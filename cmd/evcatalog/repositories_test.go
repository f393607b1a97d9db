package main

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "init.defaultBranch=main"}, args...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, output)
	}
}

func commitAll(t *testing.T, dir, remote string) {
	t.Helper()
	git(t, dir, "init", "--quiet")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "--quiet", "--message", "Start")
	if remote != "" {
		git(t, dir, "remote", "add", "origin", remote)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

const busLibrary = `package bus

import (
	"encoding/json"

	"example.com/contracts"
	amqp "github.com/rabbitmq/amqp091-go"
)

var ch *amqp.Channel

func Publish(key string, payload any) {
	body, _ := json.Marshal(payload)
	ch.Publish(contracts.Exchange, key, false, false, amqp.Publishing{Body: body})
}

func Subscribe(queue, pattern string, handle func(key string, body []byte)) {
	ch.QueueBind(queue, pattern, contracts.Exchange, false, nil)
	deliveries, _ := ch.Consume(queue, "", false, false, false, false, nil)
	//evcatalog:ignore order.audited nobody needs it
	for d := range deliveries {
		handle(d.RoutingKey, d.Body)
	}
}
`

// randomSystem gives the files of a contracts repository, a library and some services, by repository.
func randomSystem(r *rand.Rand) map[string]map[string]string {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	constants := []string{"OrderPlaced", "OrderPaid", "OrderAudited", "StockMoved", "StockCounted", "OrderTracked", "OrderStem"}
	keys := "package contracts\n\nconst Exchange = \"events\"\n\ntype Status string\n\n" +
		"const Open Status = \"order.open\"\n\n// Order is a payload.\ntype Order struct{ ID string }\n"
	for _, name := range constants {
		keys += fmt.Sprintf("\n// %s is documented.\nconst %[1]s = %q\n", name, strings.ToLower(name[:5]+"."+name[5:]))
	}
	const requires = "\nrequire example.com/contracts v0.0.0\nrequire example.com/bus v0.0.0\n" +
		"replace example.com/contracts => ../contracts\nreplace example.com/bus => ../bus\n"
	system := map[string]map[string]string{
		"contracts": {"go.mod": "module example.com/contracts\n", "keys.go": keys},
		"bus":       {"go.mod": "module example.com/bus\n" + requires, "bus.go": busLibrary},
	}
	for _, name := range []string{"orders", "billing", "mail", "stock"}[:2+r.IntN(3)] {
		files := map[string]string{"go.mod": "module example.com/" + name + pick("", "-service") + "\n" + requires, "CODEOWNERS": "* @acme/" + name + "\n"}
		for i, dir := range [][]string{{"."}, {"cmd/worker"}, {"cmd/worker", "cmd/api"}, {"cmd", "jobs/worker"}}[r.IntN(4)] {
			body := fmt.Sprintf("\tbus.Publish(contracts.%s, %s)\n", pick(constants[:5]...), pick("contracts.Order{}", "struct{ Total int }{}"))
			body += pick("", "\tws.SendFrame(contracts.OrderTracked)\n", "\tbus.Publish(contracts.OrderStem+\".x\", nil)\n",
				"\tvar _ struct{ S contracts.Status }\n", "\tbus.Publish(os.Getenv(\"KEY\"), nil)\n")
			body += fmt.Sprintf("\tbus.Subscribe(\"%s.%d\", %q, func(key string, body []byte) {\n\t\tswitch key {\n\t\tcase contracts.%s:\n"+
				"\t\t\tvar o %s\n\t\t\tjson.Unmarshal(body, &o)\n\t\t\tos.Remove(o.ID)\n\t\t}\n\t})\n",
				name, i, pick("order.*", "stock.*", "#", "order.paid"), pick(constants[:5]...), pick("contracts.Order", "struct{ ID string }"))
			files[filepath.Join(dir, "main.go")] = "package main\n\nimport (\n\t\"encoding/json\"\n\t\"os\"\n\n" +
				"\t\"example.com/bus\"\n\t\"example.com/contracts\"\n\t\"github.com/gobwas/ws\"\n)\n\nfunc main() {\n" + body + "}\n"
		}
		system[name] = files
	}
	return system
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines)) && gotLines[i] == wantLines[i] {
		i++
	}
	around := func(lines []string) string { return strings.Join(lines[max(0, i-6):min(len(lines), i+4)], "\n") }
	return fmt.Sprintf("at line %d, got\n%s\nwant\n%s", i+1, around(gotLines), around(wantLines))
}

// Whichever repositories are scanned and whichever are read from facts, the result is that of one scan.
func TestFactsEqualOneScanOfEverything(t *testing.T) {
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			checkouts, stored, system := t.TempDir(), t.TempDir(), randomSystem(r)
			names := slices.Sorted(maps.Keys(system))
			for _, name := range names {
				writeFiles(t, filepath.Join(checkouts, name), system[name])
				commitAll(t, filepath.Join(checkouts, name), []string{"https://github.com/acme/" + name, "git@gitlab.com:acme/" + name + ".git", ""}[r.IntN(3)])
			}
			for i, at := range r.Perm(len(names)) {
				evcatalog(t, exitClean, "scan", filepath.Join(checkouts, names[at]), "-o", filepath.Join(stored, fmt.Sprint(i, ".json")))
			}
			t.Chdir(t.TempDir())
			want := evcatalog(t, exitClean, "export", checkouts)
			for _, scanned := range []string{".", checkouts, filepath.Join(checkouts, "contracts"), filepath.Join(checkouts, names[r.IntN(len(names))])} {
				if got := evcatalog(t, exitClean, "export", scanned, "--facts", stored); got != want {
					t.Fatalf("with %s scanned, %s", scanned, firstDifference(got, want))
				}
			}
			if seed > 0 {
				return
			}
			evcatalog(t, exitClean, "build", checkouts, "-o", "whole") // the site also holds the links
			evcatalog(t, exitClean, "build", "--facts", stored, "-o", "joined")
			whole, joined := readTree(t, "whole"), readTree(t, "joined")
			for page := range whole {
				if joined[page] != whole[page] {
					t.Fatalf("%s differs %s", page, firstDifference(joined[page], whole[page]))
				}
			}
		})
	}
}
