package preview

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"hash/fnv"
	"html/template"
	"maps"
	"slices"
)

//go:embed assets
var assets embed.FS

var additions = template.Must(template.ParseFS(assets, "assets/additions.tmpl"))

// snapshot is what readers see between two builds.
type snapshot struct {
	files map[string][]byte
	// version follows the content, so a build that changes nothing reloads nothing.
	version string
	// addition goes at the end of every page.
	addition []byte
}

func newSnapshot(files map[string][]byte, failure error) *snapshot {
	digest := fnv.New64a()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintln(digest, name, len(files[name]))
		digest.Write(files[name])
	}
	fmt.Fprint(digest, failure)
	s := &snapshot{files: files, version: fmt.Sprintf("%x", digest.Sum64())}
	var addition bytes.Buffer
	_ = additions.Execute(&addition, struct {
		Version             string
		Failure             error
		HasSite, Unreadable bool
	}{s.version, failure, len(files) > 0, errors.As(failure, &UnreadableError{})})
	s.addition = addition.Bytes()
	return s
}

func (s *snapshot) withAddition(page []byte) []byte {
	end := bytes.LastIndex(page, []byte("</body>"))
	if end < 0 {
		end = len(page)
	}
	return slices.Concat(page[:end], s.addition, page[end:])
}
