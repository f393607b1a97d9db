// Package document reads the Markdown files that people keep beside the catalogue. It never writes one.
package document

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/evcatalog/evcatalog/internal/base/textfile"
	"github.com/evcatalog/evcatalog/internal/document/markdown"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// DefaultFolder is read, if it is there, where no other is named. It is not docs
// itself, since what a repository keeps there was not written to be published with this.
const DefaultFolder = "docs/evcatalog"

// maxSize is far above any page that a person would read.
const maxSize = 4 << 20

// Read reads each folder to any depth. Links to files are not followed, so nothing
// from outside a folder gets in. Root is the folder that positions are relative to.
func Read(folders []string, root string) (all []catalog.Document, err error) {
	fileOf := map[string]string{}
	for _, folder := range folders {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("there is no docs folder %s: check the path", folder)
		}
		show := textfile.Namer(folder, root)
		err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
			extension := strings.ToLower(path.Ext(name))
			switch {
			case err != nil:
				return fmt.Errorf("reading the docs in %s: %w", folder, err)
			case entry.IsDir() && name != "." && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
				return fs.SkipDir
			case !entry.Type().IsRegular() || extension != ".md" && extension != ".markdown":
				return nil
			}
			file := filepath.Join(folder, name)
			d := catalog.Document{File: show(file), Name: name[:len(name)-len(extension)]}
			if other, taken := fileOf[d.Name]; taken && other == d.File {
				return nil
			} else if taken {
				return fmt.Errorf("%s and %s would be one page: rename one of them", other, d.File)
			}
			err = readFile(file, &d)
			fileOf[d.Name], all = d.File, append(all, d)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readFile(file string, d *catalog.Document) error {
	if info, err := os.Stat(file); err == nil && info.Size() > maxSize {
		return fmt.Errorf("%s is larger than %d MiB, the most that a document may be: split it", d.File, maxSize>>20)
	}
	text, err := textfile.Read(file)
	if err != nil {
		return err
	}
	d.Markdown = facts.WithoutPasswords(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	readFrontMatter(d)
	folder, name, _ := strings.Cut(d.Name, "/")
	if kind, ok := kindOf(folder); ok && name != "" && d.About == nil && !strings.EqualFold(name, "readme") && !strings.EqualFold(name, "index") {
		d.About = []catalog.Reference{{Kind: kind, Name: name}}
	}
	outline := markdown.Read(d.Markdown)
	d.Title, d.Anchors = cmp.Or(d.Title, outline.Title, path.Base(d.Name)), outline.Anchors
	for _, link := range outline.Links {
		if ref, _ := d.Target(link.Destination); ref.Kind.InCatalogue() || ref.Kind == catalog.ToDocument && !exists(file, d.File, ref.Name) {
			ref.Line = link.Line
			d.Links = append(d.Links, ref)
		}
	}
	return nil
}

// exists looks for a linked file on disk, as it need not be among the docs. Shown is how positions name file.
func exists(file, shown, linked string) bool {
	relative, err := filepath.Rel(filepath.Dir(shown), linked)
	if err == nil {
		_, err = os.Stat(filepath.Join(filepath.Dir(file), relative))
	}
	return err == nil
}

// kindOf takes "event" or "events", in any letter case.
func kindOf(word string) (catalog.ReferenceKind, bool) {
	kind := catalog.ReferenceKind(strings.TrimSuffix(strings.ToLower(word), "s"))
	return kind, kind.InCatalogue()
}
