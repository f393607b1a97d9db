package snapshot

import (
	"maps"
	"path"
	"slices"

	"github.com/evcatalog/evcatalog/internal/model/facts"
)

// constantID is a constant in its package, which is a folder for an original and an import path for a copy.
type constantID struct{ place, name string }

// contracts joins the constants. Where a package's own repository is at hand, that says which there
// are, as it would in one scan of everything. The copies that services were built with add their uses.
type contracts struct {
	facts.Candidates
	index map[constantID]int
	// originals holds the indexes by import path, of the packages whose repository is at hand.
	originals map[string][]int
	byName    map[constantID][]int
}

func (j *joiner) joinContracts(joined *facts.Facts) {
	c := &contracts{index: map[constantID]int{}, originals: map[string][]int{}, byName: map[constantID][]int{}}
	copies := make([][]facts.Candidate, len(j.all))
	for i, s := range j.all {
		own := map[string]bool{}
		for _, source := range s.Facts.Sources {
			if own[source.At.File] = !source.Copy; !source.Copy && source.Contracts && c.originals[source.Package] == nil {
				c.originals[source.Package] = []int{}
			}
		}
		c.KeysAreTyped = c.KeysAreTyped || s.Facts.Candidates.KeysAreTyped
		for _, candidate := range s.Facts.Candidates.All {
			if !own[candidate.At.File] {
				copies[i] = append(copies[i], candidate)
			} else if at, isNew := c.add(constantID{path.Dir(candidate.At.File), candidate.Name}, candidate); isNew {
				id := constantID{candidate.Package, candidate.Name}
				c.originals[id.place], c.byName[id] = append(c.originals[id.place], at), append(c.byName[id], at)
			}
		}
	}
	for i, s := range j.all {
		c.addCopies(s, copies[i])
	}
	joined.Candidates = c.Candidates
	joined.Constants, joined.ExchangeConstants = c.Classify()
	for i, s := range j.all {
		joined.Constants = append(joined.Constants, withoutCandidates(s.Facts.Constants, s)...)
		joined.ExchangeConstants = append(joined.ExchangeConstants, withoutCandidates(s.Facts.ExchangeConstants, s)...)
		joined.Contracts = append(joined.Contracts, j.versions(c, s, copies[i])...)
	}
	joined.Contracts = facts.MergeContracts(joined.Contracts)
}

func (c *contracts) add(id constantID, candidate facts.Candidate) (at int, isNew bool) {
	if at, known := c.index[id]; known {
		c.use(at, candidate)
		return at, false
	}
	c.index[id], c.All = len(c.All), append(c.All, candidate)
	return len(c.All) - 1, true
}

func (c *contracts) use(at int, by facts.Candidate) {
	known := &c.All[at]
	if known.Uses = known.Uses.With(by.Uses); known.Value == "" { // it was withheld
		known.Value, known.Doc = by.Value, by.Doc
	}
}

// addCopies also points the snapshot's facts at the originals, as a constant may have moved since its copy was made.
func (c *contracts) addCopies(s *Snapshot, copies []facts.Candidate) {
	moved := map[facts.Position]facts.Constant{}
	for _, copied := range copies {
		if c.originals[copied.Package] == nil {
			c.add(constantID{copied.Package, copied.Name + "=" + copied.Value}, copied)
		}
		for _, at := range c.byName[constantID{copied.Package, copied.Name}] {
			if c.use(at, copied); c.All[at].Value == copied.Value && c.All[at].Constant != copied.Constant {
				moved[copied.At] = c.All[at].Constant
			}
		}
	}
	if len(moved) == 0 {
		return
	}
	each(&s.Facts.Services, func(named *facts.Constant) {
		if original, ok := moved[named.At]; ok {
			*named = original
		}
	})
	each(&s.Facts.Services, func(step *facts.Step) {
		if original, ok := moved[step.At]; ok {
			step.At = original.At
		}
	})
}

// withoutCandidates leaves the constants of the scanners that need no other repository to classify them.
func withoutCandidates(constants []facts.Constant, s *Snapshot) []facts.Constant {
	isCandidate := map[facts.Position]bool{}
	for _, c := range s.Facts.Candidates.All {
		isCandidate[c.At] = true
	}
	return slices.DeleteFunc(constants, func(c facts.Constant) bool { return isCandidate[c.At] })
}

// versions says how a snapshot's copies differ from the originals. A working copy that does not is the original.
func (j *joiner) versions(c *contracts, s *Snapshot, copies []facts.Candidate) (all []facts.Contracts) {
	packagesOf, keysOf := map[string]map[string]bool{}, map[string]map[string]bool{}
	for _, source := range s.Facts.Sources {
		if source.Copy && c.originals[source.Package] != nil {
			mark(packagesOf, source.Module, source.Package)
		}
	}
	for _, copied := range copies {
		for _, at := range c.byName[constantID{copied.Package, copied.Name}] {
			copied.Uses = c.All[at].Uses
			if copied.Value == "" {
				copied.Value = c.All[at].Value
			}
		}
		if c.Meaning(copied) == facts.MeansKey {
			mark(keysOf, copied.Package, copied.Value)
		}
	}
	for _, record := range s.Facts.Contracts {
		has, shouldHave := map[string]bool{}, map[string]bool{}
		for pkg := range packagesOf[record.Module] {
			maps.Copy(has, keysOf[pkg])
			for _, at := range c.originals[pkg] {
				shouldHave[c.All[at].Value] = shouldHave[c.All[at].Value] || c.Meaning(c.All[at]) == facts.MeansKey
			}
		}
		record.Lacks, record.Extra = missing(shouldHave, has), missing(has, shouldHave)
		if holder := j.held[record.Module]; holder != nil && len(packagesOf[record.Module]) > 0 &&
			record.Version == "" && len(record.Lacks)+len(record.Extra) == 0 {
			if i := slices.IndexFunc(holder.Facts.Contracts, func(o facts.Contracts) bool { return o.Module == record.Module }); i >= 0 {
				record.From, record.Digest = holder.Facts.Contracts[i].From, holder.Facts.Contracts[i].Digest
			}
		}
		all = append(all, record)
	}
	return all
}

func mark(sets map[string]map[string]bool, set, item string) {
	if sets[set] == nil {
		sets[set] = map[string]bool{}
	}
	sets[set][item] = true
}

func missing(wanted, has map[string]bool) (keys []string) {
	for key, is := range wanted {
		if is && !has[key] {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
