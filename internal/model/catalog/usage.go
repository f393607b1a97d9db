package catalog

import "slices"

// Usage is what one service makes of an event's body: a type that it decodes it into, and the fields of that type that it reads.
type Usage struct {
	Service string `json:"service"`
	Type    Type   `json:"type"`
	// Reads holds one for each field. That of a nested type has its path, as in "items.sku".
	Reads []Read `json:"reads,omitempty"`
}

// TypesOf gives the types that an event is sent as, and then those that it is decoded into.
func (x *Index) TypesOf(e *Event) (all []Type) {
	var ids []string
	for _, p := range e.Publishers {
		ids = append(ids, p.Payloads...)
	}
	for _, d := range e.Deliveries {
		ids = append(ids, d.Decodes...)
	}
	listed := map[string]bool{}
	for _, id := range ids {
		if t, known := x.Type[id]; known && !listed[id] {
			listed[id], all = true, append(all, t)
		}
	}
	return all
}

// UsagesOf gives each once.
func (x *Index) UsagesOf(e *Event) (all []Usage) {
	for _, d := range e.Deliveries {
		for _, id := range d.Decodes {
			t, known := x.Type[id]
			if !known {
				continue
			}
			i := slices.IndexFunc(all, func(u Usage) bool { return u.Service == d.Service && u.Type.ID == id })
			if i < 0 {
				i, all = len(all), append(all, Usage{Service: d.Service, Type: t})
			}
			x.addReads(&all[i], d.Reads, t, "", map[string]bool{})
		}
	}
	return all
}

// addReads goes by the order of the fields, and into each nested type once.
func (x *Index) addReads(u *Usage, reads []Read, t Type, prefix string, visited map[string]bool) {
	visited[t.ID] = true
	for _, f := range t.Fields {
		before := len(u.Reads)
		if nested, known := x.Type[f.Ref]; known && !visited[f.Ref] {
			x.addReads(u, reads, nested, prefix+f.JSON+".", visited)
		}
		i := slices.IndexFunc(reads, func(r Read) bool { return r.Type == t.ID && r.Field == f.JSON })
		if i >= 0 && len(u.Reads) == before && !slices.ContainsFunc(u.Reads, func(r Read) bool { return r.Field == prefix+f.JSON }) {
			u.Reads = append(u.Reads, Read{Type: t.ID, Field: prefix + f.JSON, At: reads[i].At})
		}
	}
}
