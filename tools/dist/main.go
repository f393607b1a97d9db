// Dist builds the release archives and their checksums. Run it from the repository's root.
//
// Every binary has cgo, and so reads every language. Zig compiles the C, unless a compiler is given
// for the platform, as in CC_linux_arm64=aarch64-linux-gnu-gcc. Those for macOS are built on a Mac.
package main

import (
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
	installer, err := os.ReadFile("ci/install.sh")
	return errors.Join(err, os.WriteFile(filepath.Join(output, "install.sh"), installer, 0o666),
		os.WriteFile(filepath.Join(output, "evcatalog_"+version+"_checksums.txt"), []byte(sums.String()), 0o666))
}

func release(version, system, arch string) (name string, archive []byte, err error) {
	binary, err := build(version, system, arch)
	if err != nil {
		return "", nil, err
	}
	name = strings.Join([]string{"evcatalog", version, system, arch}, "_")
	files, err := companions()
	linked, noticesErr := notices(binary.content, system)
	extension, pack := ".tar.gz", packTar
	if system == "windows" {
		binary.name, extension, pack = binary.name+".exe", ".zip", packZip
	}
	archive, packErr := pack(name, append(files, binary, linked))
	log.Print(name + extension)
	return name + extension, archive, errors.Join(err, noticesErr, packErr)
}

// compilerFor links Linux's statically against musl, so that the binary runs on Alpine and on any glibc.
func compilerFor(system, arch string) (string, error) {
	if given := os.Getenv("CC_" + system + "_" + arch); given != "" {
		return given, nil
	}
	cpu := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[arch]
	if system == "darwin" && runtime.GOOS == "darwin" {
		return "clang", nil // the go command tells it the architecture
	} else if system == "darwin" {
		return "", errors.New("it links against Apple's libraries, which zig lacks: build it on a Mac, as .github/workflows/release.yml does")
	}
	if _, err := exec.LookPath("zig"); err != nil {
		return "", errors.New("there is no zig on the PATH: install it, for instance with micromamba from conda-forge")
	}
	return "zig cc -target " + cpu + "-" + system + map[string]string{"linux": "-musl", "windows": "-gnu"}[system], nil
}

func build(version, system, arch string) (file, error) {
	compiler, err := compilerFor(system, arch)
	if err != nil {
		return file{}, err
	}
	dir, err := os.MkdirTemp("", "evcatalog-dist")
	if err != nil {
		return file{}, err
	}
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "evcatalog")
	// With these tags, names are looked up without the C library.
	cmd := exec.Command("go", "build", "-trimpath", "-tags=netgo,osusergo", "-ldflags=-s -w -X main.release="+version, "-o", path, "./cmd/evcatalog")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH="+arch, "CGO_ENABLED=1", "CC="+compiler), os.Stderr
	if err := cmd.Run(); err != nil {
		return file{}, err
	}
	content, err := os.ReadFile(path)
	return file{"evcatalog", content, 0o755}, err
}

// companions are the manual, the schemas, the examples and what CI runs.
func companions() (files []file, err error) {
	for _, top := range []string{"README.md", "ci", "docs", "examples", "schema"} {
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
