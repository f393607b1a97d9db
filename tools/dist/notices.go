package main

import (
	"bytes"
	"cmp"
	"debug/buildinfo"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)([._-][\w.-]*)?$`)

// cLibraries holds where zig keeps the source of each system's.
var cLibraries = map[string]string{"linux": "libc/musl", "windows": "libc/mingw"}

// notices gives the licences of all that a binary is linked from. It fails for a part that has none.
func notices(binary []byte, system string) (file, error) {
	info, err := buildinfo.Read(bytes.NewReader(binary))
	if err != nil {
		return file{}, err
	}
	parts := [][2]string{{"Go " + info.GoVersion, ask("go", "env", "GOROOT")}}
	for _, module := range info.Deps {
		parts = append(parts, [2]string{module.Path + " " + module.Version, ask("go", "list", "-m", "-f", "{{.Dir}}", module.Path)})
	}
	if found := regexp.MustCompile(`lib_dir"?\s*[=:]\s*"(.*?)"`).FindStringSubmatch(ask("zig", "env")); found != nil && cLibraries[system] != "" {
		parts = append(parts, [2]string{filepath.Base(cLibraries[system]), filepath.Join(found[1], cLibraries[system])})
	}
	text := bytes.NewBufferString("evcatalog is linked with the following, under their own licences.\n" +
		"go-graphviz holds Graphviz, which is under the Eclipse Public License, and whose source is at https://gitlab.com/graphviz/graphviz.\n")
	for i, part := range parts {
		before := text.Len()
		// The Go distribution also holds those of its own tools.
		if err := addNotices(text, part[0], part[1], i > 0); err != nil || text.Len() == before {
			return file{}, fmt.Errorf("%s has no licence file in %q: %w", part[0], part[1], cmp.Or(err, fs.ErrNotExist))
		}
	}
	return file{"NOTICES.txt", text.Bytes(), 0o644}, nil
}

func addNotices(to *bytes.Buffer, part, dir string, below bool) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != "." && (!below || entry.Name() == "testdata"):
			return fs.SkipDir
		case entry.IsDir() || !noticeName.MatchString(entry.Name()) || strings.HasSuffix(path, ".go"):
			return nil
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		fmt.Fprintf(to, "\n==== %s: %s ====\n\n%s", part, path, content)
		return err
	})
}

// ask gives what a command prints, or "".
func ask(name string, args ...string) string {
	output, _ := exec.Command(name, args...).Output() // what needs the answer then fails
	return strings.TrimSpace(string(output))
}
