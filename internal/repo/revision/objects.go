package revision

import (
	"bufio"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// entry is a file, a link or a submodule of a commit.
type entry struct{ mode, object, path string }

// The modes of what is no plain file.
const (
	linkMode      = "120000"
	submoduleMode = "160000"
)

func (r Revision) entries(ctx context.Context) (all []entry, err error) {
	listing, err := r.Git(ctx, "ls-tree", "-r", "-z", "--full-tree", r.Commit).Output()
	if err != nil {
		return nil, r.incomplete()
	}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		head, path, _ := strings.Cut(line, "\t")
		// A commit can be made to hold paths that git would never check out.
		fields, insideGit := strings.Fields(head), slices.Contains(strings.Split(strings.ToLower(path), "/"), ".git")
		if len(fields) == 3 && filepath.IsLocal(path) && !insideGit {
			all = append(all, entry{fields[0], fields[2], path})
		}
	}
	return all, nil
}

func (r Revision) incomplete() error {
	return fmt.Errorf(`this clone lacks some files of the commit %.12s, as a partial one does: `+
		`clone it without --filter, or run "git diff %.12[1]s" to fetch them`,
		r.Commit)
}

// holds reports whether the entry has this content. It goes by git's own digest, so that the repository need not be read.
func (e entry) holds(content []byte) bool {
	digest := sha1.New()
	if len(e.object) == 2*sha256.Size {
		digest = sha256.New()
	}
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	digest.Write(content)
	return hex.EncodeToString(digest.Sum(nil)) == e.object
}

// read calls use with the content of each entry that is not too large. Needed says which of them the clone must have.
func (r Revision) read(ctx context.Context, entries []entry, needed func(entry) bool, use func(entry, []byte) error) error {
	if len(entries) == 0 {
		return nil
	}
	var wanted strings.Builder
	for _, e := range entries {
		wanted.WriteString(e.object + "\n")
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	cmd := r.Git(ctx, "cat-file", "--batch")
	cmd.Stdin = strings.NewReader(wanted.String())
	pipe, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	defer func() {
		stop()
		_ = cmd.Wait() // what it has printed says how it went
	}()
	answers := bufio.NewReader(pipe)
	for _, e := range entries {
		var size int64
		header, _ := answers.ReadString('\n')
		if header == e.object+" missing\n" && !needed(e) {
			continue
		} else if _, err := fmt.Sscanf(header, e.object+" blob %d", &size); err != nil {
			return r.incomplete()
		}
		content := make([]byte, min(size, maxFileSize))
		if _, err = io.ReadFull(answers, content); err == nil {
			_, err = io.CopyN(io.Discard, answers, size-int64(len(content))+1)
		}
		if err == nil && size <= maxFileSize {
			err = use(e, content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ignored gives those of the paths that git is told to leave alone, such as generated code and installed dependencies.
func (r Revision) ignored(ctx context.Context, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	cmd := r.Git(ctx, "--work-tree", r.Root, "check-ignore", "--no-index", "--stdin", "-z")
	cmd.Dir, cmd.Stdin = r.Root, strings.NewReader("./"+strings.Join(paths, "\x00./"))
	found, _ := cmd.Output() // it fails where none is
	return strings.FieldsFunc(strings.ReplaceAll("\x00"+string(found), "\x00./", "\x00"), func(r rune) bool { return r == 0 })
}
