// Dist builds the release archives and their checksums. Run it from the repository's root.
//
// A binary has cgo, and so reads PHP and Java, if it is for this machine or if a C compiler
// is given for its platform, as in CC_linux_arm64=aarch64-linux-gnu-gcc.
package main

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

func main() {
	version := flag.String("version", "", "the release's `NAME`, such as v1.2.0")
	output := flag.String("o", "dist", "write to this `FOLDER`")
	flag.Parse()
	log.SetFlags(0)
	if *version == "" || strings.ContainsAny(*version, "/\\ ") || flag.NArg() == 0 {
		log.Fatal("usage: dist -version NAME [-o FOLDER] OS/ARCH...")
	}
	if err := run(*version, *output, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(version, output string, platforms []string) error {
	if err := os.MkdirAll(output, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := release(version, system, arch)
		if err == nil {
			err = os.WriteFile(filepath.Join(output, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(output, "evcatalog_"+version+"_checksums.txt"), []byte(sums.String()), 0o666)
}

func release(version, system, arch string) (name string, archive []byte, err error) {
	binary, withCgo, err := build(version, system, arch)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"evcatalog", version, system, arch}, "_")
	files, err := companions()
	extension, pack := ".tar.gz", packTar
	if system == "windows" {
		binary.name, extension, pack = binary.name+".exe", ".zip", packZip
	}
	archive, packErr := pack(name, append(files, binary))
	log.Printf("%s%s reads %s", name, extension, map[bool]string{true: "Go, PHP and Java", false: "only Go"}[withCgo])
	return name + extension, archive, errors.Join(err, packErr)
}

func build(version, system, arch string) (binary file, withCgo bool, err error) {
	dir, err := os.MkdirTemp("", "evcatalog-dist")
	if err != nil {
		return binary, false, err
	}
	defer os.RemoveAll(dir)
	path, compiler := filepath.Join(dir, "evcatalog"), os.Getenv("CC_"+system+"_"+arch)
	// With these tags, names are looked up without the C library, as in the builds that have none.
	cmd := exec.Command("go", "build", "-trimpath", "-buildvcs=false",
		"-tags=netgo,osusergo", "-ldflags=-s -w -X main.release="+version, "-o", path, "./cmd/evcatalog")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=0"), os.Stderr
	if withCgo = compiler != "" || system == runtime.GOOS && arch == runtime.GOARCH; withCgo {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1", "CC="+cmp.Or(compiler, os.Getenv("CC")))
	}
	if err := cmd.Run(); err != nil {
		return binary, false, err
	}
	content, err := os.ReadFile(path)
	return file{"evcatalog", content, 0o755}, withCgo, err
}

// companions are the manual, the schemas and the examples.
func companions() (files []file, err error) {
	for _, top := range []string{"README.md", "docs", "examples", "schema"} {
		err = errors.Join(err, fs.WalkDir(os.DirFS("."), top, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				if err == nil && entry.Name() == "_site" {
					return fs.SkipDir
				}
				return err
			}
			content, err := os.ReadFile(path)
			files = append(files, file{path, content, 0o644})
			return err
		}))
	}
	return files, err
}
