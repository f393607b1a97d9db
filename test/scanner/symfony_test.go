//go:build cgo

package scanner_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

// symfonyVariants gives the files of each case by their paths, with the base's filled in.
func symfonyVariants(t *testing.T) map[string]map[string]string {
	cases := map[string]map[string]string{"base": {}}
	for _, f := range txtar.Parse([]byte(fixture(t, "variants/symfony"))).Files {
		name, path, _ := strings.Cut(f.Name, "/")
		if cases[name] == nil {
			cases[name] = maps.Clone(cases["base"])
		}
		cases[name][path] = string(f.Data)
	}
	return cases
}

func scanVariant(t *testing.T, files map[string]string) *catalog.Catalog {
	var archive strings.Builder
	for path, text := range files {
		if text == "" {
			continue
		} else if strings.HasSuffix(path, ".php") && !strings.HasPrefix(text, "<?php") {
			text = files["prelude"] + text
		}
		archive.WriteString("-- " + path + " --\n" + text)
	}
	return scan(t, write(t, archive.String()))
}

func TestSymfonyVariants(t *testing.T) {
	for name, files := range symfonyVariants(t) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := scanVariant(t, files)
			var verdicts, misread []string
			for _, e := range c.Events {
				for _, d := range e.Deliveries {
					verdicts = append(verdicts, strings.TrimPrefix(e.Key, "order.")+"="+string(d.Verdict))
				}
			}
			for _, f := range c.Findings {
				if slices.Contains(scannerRules, f.Rule) || f.Rule == "missing-routing-key" {
					misread = append(misread, f.Rule)
				}
			}
			slices.Sort(verdicts)
			if got := slices.Concat(verdicts, slices.Compact(misread)); !slices.Equal(got, strings.Fields(files["want"])) {
				t.Errorf("got %s, want %s", got, files["want"])
			}
		})
	}
}

func TestOneUnsetDSNIsOneFinding(t *testing.T) {
	files := symfonyVariants(t)["base"]
	files["shop/.env"] = ""
	files["shop/config/packages/messenger.yaml"] = "framework: {messenger: {transports: {out: '%env(AMQP_DSN)%'}, routing: {'*': out}}}\n"
	files["shop/Procfile"] = "worker: bin/console messenger:consume out\n"
	findings := slices.DeleteFunc(scanVariant(t, files).Findings, func(f catalog.Finding) bool { return f.Rule != "unresolved-name" })
	if len(findings) != 1 || !strings.Contains(findings[0].Related[0].Message, "AMQP_DSN") {
		t.Errorf("%+v", findings)
	}
}

func TestPHPDeprecations(t *testing.T) {
	files := symfonyVariants(t)["base"]
	files["contracts/src/Key.php"], files["contracts/src/Keys.php"] = "", `<?php
namespace Acme\Contracts;
final class Keys
{
    /** @deprecated Use PLACED. */
    public const PAID = 'order.paid';
    public const PLACED = 'order.placed';
    #[\Deprecated]
    public const REFUNDED = 'order.refunded';
}
`
	var deprecated []string
	for _, e := range scanVariant(t, files).Events {
		if e.Deprecated != "" {
			deprecated = append(deprecated, e.Key)
		}
	}
	if !slices.Equal(deprecated, []string{"order.paid", "order.refunded"}) {
		t.Errorf("deprecated: %q", deprecated)
	}
}
