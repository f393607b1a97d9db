package facts

import (
	"cmp"
	"slices"
	"strings"
)

// Candidates are the contracts' constants before it is settled which of them name events.
// That depends on every service's use of them, so it is settled anew when scans are joined.
type Candidates struct {
	All []Candidate `json:"all,omitempty"`
	// KeysAreTyped is set where some constant of a named type is used as a key.
	KeysAreTyped bool `json:"keysAreTyped,omitempty"`
}

// Candidate is an exported string constant of the contracts.
type Candidate struct {
	Constant
	Package string `json:"package"`
	// Looks is what its name and its value suggest.
	Looks Meaning `json:"looks"`
	// Enumerated is set for a constant of a named type whose name does not speak of keys.
	Enumerated bool `json:"enumerated,omitempty"`
	Uses       Uses `json:"uses,omitzero"`
}

// Meaning is what a constant names.
type Meaning string

// The meanings.
const (
	MeansKey      Meaning = "key"
	MeansExchange Meaning = "exchange"
	MeansOther    Meaning = "other"
)

// Uses is what code does with a constant.
type Uses struct {
	// The first three are its roles in calls of a client library.
	AsKey      bool `json:"asKey,omitempty"`
	AsExchange bool `json:"asExchange,omitempty"`
	AsOther    bool `json:"asOther,omitempty"`
	// Fragment is set where it is joined into a longer string.
	Fragment bool `json:"fragment,omitempty"`
	// Foreign is a use by code that speaks another protocol, and Domestic one by any other code.
	Foreign  bool `json:"foreign,omitempty"`
	Domestic bool `json:"domestic,omitempty"`
	// KeyType and FieldType say that its named type is that of a key, or of a struct's field.
	KeyType   bool `json:"keyType,omitempty"`
	FieldType bool `json:"fieldType,omitempty"`
}

// With adds the uses that other code makes.
func (u Uses) With(v Uses) Uses {
	return Uses{
		u.AsKey || v.AsKey, u.AsExchange || v.AsExchange, u.AsOther || v.AsOther, u.Fragment || v.Fragment,
		u.Foreign || v.Foreign, u.Domestic || v.Domestic, u.KeyType || v.KeyType, u.FieldType || v.FieldType,
	}
}

// Classify sorts out the constants that name events and those that name exchanges.
func (all Candidates) Classify() (events, exchanges []Constant) {
	for _, c := range all.All {
		switch all.Meaning(c) {
		case MeansKey:
			events = append(events, c.Constant)
		case MeansExchange:
			exchanges = append(exchanges, c.Constant)
		default:
		}
	}
	return events, exchanges
}

// Meaning gives what one of them names. Use outweighs looks.
func (all Candidates) Meaning(c Candidate) Meaning {
	u := c.Uses
	describesPayload := c.Enumerated && !u.KeyType && (u.FieldType || all.KeysAreTyped || !strings.Contains(c.Value, "."))
	switch {
	case u.AsExchange:
		return MeansExchange
	case u.AsKey:
		return MeansKey
	case u.AsOther, c.Looks == MeansKey && (u.Fragment || u.Foreign && !u.Domestic || describesPayload):
		return MeansOther
	}
	return c.Looks
}

// MergeContracts sorts the records, and makes one of those for the same copy of a module.
func MergeContracts(all []Contracts) (merged []Contracts) {
	compare := func(a, b Contracts) int {
		return cmp.Or(cmp.Compare(a.Module, b.Module), cmp.Compare(a.Version, b.Version), cmp.Compare(a.From, b.From), cmp.Compare(a.Digest, b.Digest))
	}
	for _, c := range slices.SortedStableFunc(slices.Values(all), compare) {
		if last := len(merged) - 1; last >= 0 && compare(merged[last], c) == 0 {
			merged[last].Services = append(merged[last].Services, c.Services...)
		} else {
			merged = append(merged, c)
		}
	}
	for i, c := range merged {
		merged[i].Services = slices.Compact(slices.Sorted(slices.Values(c.Services)))
	}
	return merged
}
