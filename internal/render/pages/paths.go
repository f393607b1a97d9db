package pages

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/evcatalog/evcatalog/internal/model/catalog"
	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// The functions here give a page's path without its extension. A path depends
// only on the thing's own name, so it stays the same as others come and go.

func servicePath(name string) string { return "services/" + slug(name) }

func domainPath(name string) string { return "domains/" + slug(name) }

func documentPath(d *catalog.Document) string {
	path := "docs"
	for element := range strings.SplitSeq(d.Name, "/") {
		path += "/" + slug(element)
	}
	return path
}

func queuePath(ref catalog.Ref) string { return "queues/" + slugIn(ref) }

func exchangePath(ref catalog.Ref) string { return "exchanges/" + slugIn(ref) }

func eventPath(e catalog.EventRef) string {
	exchange, key := slugIn(catalog.Ref{Vhost: e.Vhost, Name: e.Exchange}), slug(e.Key)
	if e.Unplaced {
		exchange = "~unplaced"
	} else if e.AnyKey {
		key = "~any"
	}
	if e.Type != "" {
		key += "~type~" + slug(e.Type)
	}
	return "events/" + exchange + "/" + key
}

// chainSuffix follows an event's path in the names of its chain's graph. No slug ends in it.
const chainSuffix = "~chain"

func slugIn(ref catalog.Ref) string {
	if ref.Vhost == topology.DefaultVhost {
		return slug(ref.Name)
	}
	return slug(ref.Vhost) + "~in~" + slug(ref.Name)
}

var (
	unsafeRun = regexp.MustCompile(`[^a-z0-9._-]+|\.{2,}`)
	// deviceName matches what Windows will not take as a file's name.
	deviceName = regexp.MustCompile(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// slug gives a name as it is where that is safe on every file system and in a
// URL. Any other gets a hash, which also parts names that differ only in case.
func slug(name string) string {
	if known, ok := slugs.Load(name); ok {
		return known.(string)
	}
	made := makeSlug(name)
	slugs.Store(name, made)
	return made
}

// slugs holds each name's slug, as a site links to each of its pages many times.
var slugs sync.Map

func makeSlug(name string) string {
	const maxLength = 80
	safe := unsafeRun.ReplaceAllString(strings.ToLower(name), "-")
	safe = strings.Trim(safe[:min(len(safe), maxLength)], ".-_")
	if deviceName.MatchString(safe) || safe == "" {
		safe = "x" + safe
	}
	if safe == name {
		return name
	}
	return fmt.Sprintf("%s~%.6x", safe, sha256.Sum256([]byte(name)))
}
