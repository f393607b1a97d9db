package main

import (
	"io"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/pipeline"
	"github.com/evcatalog/evcatalog/internal/render/report"
	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/rules"
	"github.com/evcatalog/evcatalog/internal/scan"
)

// writeForCI prints a check's findings as sarif, github or gitlab.
func writeForCI(w io.Writer, format string, result *pipeline.Result, dirs []string, settings config.Config) error {
	c, locate := result.Catalog, locatorOf(result, dirs, settings)
	// These hosts compare a report with the base's themselves, and would take what it lacks for fixed.
	findings := slices.Clone(c.Findings)
	for _, f := range c.Suppressed {
		if f.By == catalog.ByBase {
			findings = append(findings, f.Finding)
		}
	}
	switch format {
	case "github":
		return report.GitHub(w, c, locate)
	case "gitlab":
		return report.GitLab(w, findings, locate)
	default:
		log := report.SARIF{Version: version(), Rules: rules.All, Locate: locate, Inconclusive: rules.Conclusive(c, settings.Rules)}
		return log.Write(w, findings)
	}
}

// locatorOf looks where positions start from: the scan's root and, for a named
// file outside that, the current folder or the folder that it was named in.
func locatorOf(result *pipeline.Result, dirs []string, settings config.Config) report.Locator {
	root, named := scan.Root(dirs), append([]string{settings.Path, settings.Baseline}, settings.Definitions...)
	repository, folders := checkout.Find(root), []string{root, "."}
	for _, path := range named {
		folders = append(folders, filepath.Dir(filepath.Clean(path)))
	}
	locate := func(file string) string {
		if path, known := result.OnDisk(file); known && path == "" {
			return ""
		} else if known {
			return repository.Path(filepath.Base(path), filepath.Dir(path))
		}
		return repository.Path(file, folders...)
	}
	paths := map[string]string{}
	return func(file string) string {
		if _, known := paths[file]; !known {
			paths[file] = locate(file)
		}
		return paths[file]
	}
}
