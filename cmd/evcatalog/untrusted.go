package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/evcatalog/evcatalog/internal/config"
	"github.com/evcatalog/evcatalog/internal/repo/checkout"
	"github.com/evcatalog/evcatalog/internal/repo/confine"
)

func pathsIn(c config.Config) []string {
	paths := slices.Concat(c.Definitions, c.Docs, c.Facts, c.EnvFiles, c.Traffic, []string{c.Baseline, c.BrokerCA, c.BrokerCert, c.BrokerKey})
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || path == "-" })
}

// checkLinks refuses a path that the user named and the checkout has turned into a link to elsewhere.
func checkLinks(bounds confine.Bounds, paths ...string) error {
	if i := slices.IndexFunc(paths, bounds.Escapes); i >= 0 {
		return fmt.Errorf("%s is a link that leads out of the scanned folders, and is not followed: if you mean its target, name that", paths[i])
	}
	return nil
}

// distrust refuses what a configuration that was merely found asks for beyond its checkout.
// found is as it was read, and settled has the flags and the environment applied.
func (s *sources) distrust(found, settled config.Config, bounds confine.Bounds) error {
	if s.configPath != "" || found.Path == "" {
		return nil
	}
	if s.flags.Lookup("broker") == nil { // scan reads no other file, and no broker
		found = config.Config{Path: found.Path, EnvFiles: found.EnvFiles}
	}
	const remedy = "If you trust that file, name it with --config"
	bounds = slices.Concat(bounds, confine.Around(filepath.Dir(found.Path)))
	named := pathsIn(found)
	// A folder that git does not keep is no pull request. Only its docs, which are published as they stand, stay confined.
	if _, inRepository := checkout.Around(filepath.Dir(found.Path)); !inRepository {
		named = slices.Concat(found.Docs, found.EnvFiles)
	}
	for _, path := range named {
		if slices.Contains(pathsIn(settled), path) && !slices.Contains(pathsIn(s.given), path) && !bounds.Holds(path) {
			return fmt.Errorf("%s names %s, which is outside its repository and the scanned folders. %s; or pass the path by its flag",
				found.Path, path, remedy)
		}
	}
	hasSecret := os.Getenv("EVCATALOG_BROKER_PASSWORD")+os.Getenv("EVCATALOG_BROKER_TOKEN") != "" || s.flags.Changed("broker-key")
	if hasSecret && found.Broker != "" && !s.flags.Changed("broker") && (s.confined || inPullRequest()) {
		return fmt.Errorf("%s names the broker, and a pull request could change it to get the credentials in the environment. %s; or set EVCATALOG_BROKER",
			found.Path, remedy)
	}
	return nil
}

// inPullRequest goes by the variables of GitHub Actions, GitLab, Jenkins, Bitbucket and Azure Pipelines.
func inPullRequest() bool {
	variables := []string{"GITHUB_BASE_REF", "CI_MERGE_REQUEST_IID", "CHANGE_ID", "BITBUCKET_PR_ID", "SYSTEM_PULLREQUEST_PULLREQUESTID"}
	return slices.ContainsFunc(variables, func(name string) bool { return os.Getenv(name) != "" })
}
