//go:build unix

package hardening_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func numbered(n int, line func(i int) string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

func nested(open, middle, shut string, depth int) string {
	return strings.Repeat(open, depth) + middle + strings.Repeat(shut, depth)
}

// laughs is a few lines of YAML whose aliases stand for a billion items.
var laughs = "a0: &a0 [x, x]\n" + numbered(30, func(i int) string { return fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]", i, i-1) })

func indented(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+by) + "\n"
}

func queueNamed(expression string) string {
	return "resource \"rabbitmq_queue\" \"q\" {\n name = " + expression + "\n}\n"
}

// Each input is past a limit of docs/limits.md, and must end in a message and not in a crash.
func TestInputsPastALimit(t *testing.T) {
	const (
		deep     = 200_000
		manifest = "apiVersion: rabbitmq.com/v1beta1\nkind: Queue\nspec:\n  name: q\n  arguments:\n"
		program  = "package main\n\nimport _ \"github.com/rabbitmq/amqp091-go\"\n\nfunc main() {}\n\n"
		huge     = "" // a sparse file of 600 MiB
		tooMany  = "makes more values than are read"
	)
	doubling := "locals {\n a0 = \"xx\"\n" + numbered(60, func(i int) string { return fmt.Sprintf(` a%d = "${local.a%d}${local.a%[2]d}"`, i, i-1) }) + "}\n"
	for name, c := range map[string]struct{ file, flag, text, want string }{
		"large definitions":          {"d.json", "--definitions", huge, "larger than 512 MiB"},
		"large facts":                {"f.json", "--facts", huge, "larger than 512 MiB"},
		"large baseline":             {"b.json", "--baseline", huge, "larger than 512 MiB"},
		"large configuration":        {"c.yaml", "--config", strings.Repeat("- a\n", 5<<20), "larger than 16 MiB"},
		"large manifests":            {"m.yaml", "--definitions", manifest + strings.Repeat("  - a\n", 4<<20), "larger than 16 MiB"},
		"large Terraform":            {"main.tf", "--definitions", queueNamed("[" + strings.Repeat("1,", 3<<20) + "]"), "larger than 4 MiB"},
		"large Go":                   {"app/main.go", "", program + strings.Repeat("var _ = 1\n", 4<<20), "larger than 32 MiB"},
		"large document":             {"docs/evcatalog/a.md", "", strings.Repeat("a\n", 3<<20), "larger than 4 MiB"},
		"deep definitions":           {"d.json", "--definitions", nested("[", "", "]", deep), "exceeded max depth"},
		"deep facts":                 {"f.json", "--facts", nested(`{"facts":`, "1", "}", deep), "exceeded max depth"},
		"deep baseline":              {"b.json", "--baseline", nested("[", "", "]", deep), "exceeded max depth"},
		"deep configuration":         {"c.yaml", "--config", "tags: " + nested("[", "", "]", deep), "max depth"},
		"deep manifest":              {"m.yaml", "--definitions", manifest + "    a: " + nested("[", "", "]", deep), "max depth"},
		"deep Terraform":             {"main.tf", "--definitions", queueNamed(nested("(", "1", ")", deep)), "nested more than 500 deep"},
		"deep Go":                    {"app/main.go", "", program + "var _ = " + nested("(", "1", ")", 20_000), "nests more than 5000 deep"},
		"aliases in a manifest":      {"m.yaml", "--definitions", manifest + indented(laughs, "    "), "alias"},
		"aliases in a configuration": {"c.yaml", "--config", "values:\n" + indented(laughs, "  "), "expected one value"},
		"a list in itself":           {"m.yaml", "--definitions", "kind: List\nitems: &all\n- kind: List\n  items: *all\n", "holds no RabbitMQ topology"},
		"aliases in Terraform":       {"main.tf", "--definitions", queueNamed("keys(yamldecode(<<E\n" + laughs + "E\n))[0]"), tooMany},
		"doubling text":              {"main.tf", "--definitions", doubling + queueNamed("local.a60"), tooMany},
		"loops in loops":             {"main.tf", "--definitions", queueNamed(nested("[for x in range(1000) : ", "1", "]", 4)), tooMany},
		"a product":                  {"main.tf", "--definitions", queueNamed("setproduct(range(1000), range(1000), range(1000))"), tooMany},
		"a wide format":              {"main.tf", "--definitions", queueNamed(`format("%9999999999s", "")`), tooMany},
		"instances":                  {"main.tf", "--definitions", queueNamed("\"q\"\n count = 1e12"), "more than 500000 instances"},
		"a module in itself":         {"main.tf", "--definitions", "module \"m\" {\n source = \"./\"\n}\n", "nested more than 32 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			path, args := filepath.Join(dir, c.file), []string{"check", dir}
			err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(c.text), 0o666))
			if c.text == huge {
				err = errors.Join(err, os.Truncate(path, 600<<20))
			}
			if c.flag != "" {
				args = append(args, c.flag, path)
			}
			if output, code := finish(t, capped(args...)); err != nil || code != 2 ||
				!strings.Contains(output, c.want) || strings.Contains(output, "goroutine ") {
				t.Errorf("exit code %d (%v), want %q in\n%.600s", code, err, c.want, output)
			}
		})
	}
}

func TestEndlessInput(t *testing.T) {
	if output, code := finish(t, capped("check", shop, "--definitions", "/dev/zero")); code != 2 || !strings.Contains(output, "larger than 512 MiB") {
		t.Errorf("exit code %d:\n%.600s", code, output)
	}
}
