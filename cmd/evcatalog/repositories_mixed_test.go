//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

func TestFactsOfOtherLanguages(t *testing.T) {
	checkouts, stored := t.TempDir(), t.TempDir()
	if err := os.CopyFS(checkouts, os.DirFS("../../examples/mixed")); err != nil {
		t.Fatal(err)
	}
	names := []string{"billing", "contracts", "loyalty", "mailer", "orders", "reports", "shipping"}
	for _, name := range names {
		commitAll(t, filepath.Join(checkouts, name), "https://github.com/acme/"+name)
	}
	for _, name := range names {
		evcatalog(t, exitClean, "scan", filepath.Join(checkouts, name), "-o", filepath.Join(stored, name+".json"))
	}
	t.Chdir(t.TempDir())
	want := evcatalog(t, exitClean, "export", checkouts)
	for _, scanned := range []string{".", filepath.Join(checkouts, "contracts"), filepath.Join(checkouts, "billing")} {
		if got := evcatalog(t, exitClean, "export", scanned, "--facts", stored); got != want {
			t.Fatalf("with %s scanned, %s", scanned, firstDifference(got, want))
		}
	}

	writeFiles(t, checkouts, map[string]string{
		"contracts/src/OrderLost.php": "<?php\nnamespace Acme\\Contracts;\n\n" +
			"final class OrderLost { public const ROUTING_KEY = 'order.lost'; }\n",
		"keys/pom.xml": "<project><artifactId>keys</artifactId></project>",
		"keys/src/main/java/acme/contracts/Keys.java": `package acme.contracts; public final class Keys { public static final String FOUND = "order.found"; }`,
	})
	for repository, key := range map[string]string{"contracts": "order.lost", "keys": "order.found"} {
		output := evcatalog(t, exitFindings, "check", filepath.Join(checkouts, repository), "--facts", stored, "--exchange", "app.events")
		if !regexp.MustCompile(`\d: shipping receives "` + key).MatchString(output) {
			t.Errorf("the new constant in %s should be a gap in shipping:\n%s", repository, output)
		}
	}

	// Without their contracts, neither is recorded.
	writeFiles(t, checkouts, map[string]string{
		"shipping/src/main/java/acme/shipping/Keyed.java": "package acme.shipping; import acme.contracts.Keys; class Keyed {}",
	})
	if err := os.RemoveAll(filepath.Join(checkouts, "contracts")); err != nil {
		t.Fatal(err)
	}
	evcatalog(t, exitCouldNotRun, "scan", filepath.Join(checkouts, "billing"))
	evcatalog(t, exitCouldNotRun, "scan", filepath.Join(checkouts, "shipping"))
}
