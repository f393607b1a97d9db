package document

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
)

func readOne(t *testing.T, name, text string) (catalog.Document, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.CopyFS(root, fstest.MapFS{name: {Data: []byte(text)}}); err != nil {
		t.Fatal(err)
	}
	all, err := Read([]string{root}, root)
	if err != nil {
		return catalog.Document{}, err
	}
	return all[0], nil
}

func TestFrontMatterAsPeopleSaveIt(t *testing.T) {
	const clean = "---\nTitle: Refunds\nservices: [billing, shipping]\nlayout: wide\n---\nSee <event:order.paid>.\n"
	about := []catalog.Reference{{Kind: catalog.ToService, Name: "billing", Line: 3}, {Kind: catalog.ToService, Name: "shipping", Line: 3}}
	links := []catalog.Reference{{Kind: catalog.ToEvent, Name: "order.paid", Line: 6}}
	for _, text := range []string{clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r")} {
		d, err := readOne(t, "events/other.MD", text)
		if err != nil || d.Title != "Refunds" || !reflect.DeepEqual(d.About, about) ||
			!reflect.DeepEqual(d.Links, links) || strings.Contains(d.Markdown, "layout") {
			t.Errorf("%q gives %+v, %v", text, d, err)
		}
	}
}

func TestAttachingByName(t *testing.T) {
	for name, want := range map[string][]catalog.Reference{
		"Events/order.paid.md": {{Kind: catalog.ToEvent, Name: "order.paid"}},
		"queue/a/b.markdown":   {{Kind: catalog.ToQueue, Name: "a/b"}},
		"services/README.md":   nil,
		"runbooks/services.md": nil,
	} {
		if d, err := readOne(t, name, "---\nProse between two rules\n---\n"); err != nil || !reflect.DeepEqual(d.About, want) {
			t.Errorf("%s is about %v, %v", name, d.About, err)
		}
	}
}

func TestBadDocumentsNameTheirFault(t *testing.T) {
	for text, want := range map[string]string{
		"---\ntitle: x\nevent: {id}\n---\n": "a.md:3: event takes a name",
		"---\ntitle: x\n  a: [\n---\n":      "a.md:2: the value of title",
		"---\ntitle: Refunds: how\n---\n":   "a.md:2: the value of title is not valid YAML",
	} {
		d, err := readOne(t, "a.md", text)
		if err != nil || len(d.Faults) != 1 || !strings.HasPrefix(d.Faults[0].At.FileLine()+": "+d.Faults[0].Message, want) {
			t.Errorf("%q gives %v and %v, want %s", text, d.Faults, err, want)
		}
	}
	if _, err := readOne(t, "a.md", strings.Repeat("a", maxSize+1)); err == nil || !strings.Contains(err.Error(), "a.md is larger than 4 MiB") {
		t.Errorf("a huge document gives %v", err)
	}
}

func TestLinksToFilesAreNotFollowed(t *testing.T) {
	root, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret.md")
	if os.WriteFile(secret, []byte("secret"), 0o666) != nil || os.Symlink(secret, filepath.Join(root, "a.md")) != nil ||
		os.Symlink(filepath.Dir(secret), filepath.Join(root, "b")) != nil {
		t.Skip("there are no symbolic links here")
	}
	if all, err := Read([]string{root}, root); err != nil || len(all) > 0 {
		t.Errorf("read %v, %v", all, err)
	}
}
