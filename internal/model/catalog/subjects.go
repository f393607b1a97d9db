package catalog

import "slices"

// Subjects are the parts of a catalogue that a finding is about. Any may be missing.
type Subjects struct {
	Service *Service
	Queue   *Queue
	Events  []EventRef
	// Exchange is set only where it is about no event of that exchange.
	Exchange *Exchange
}

// SubjectsOf looks them up.
func (x *Index) SubjectsOf(f Finding) Subjects {
	about, keys := Subjects{Service: x.Service[f.Service]}, f.Keys
	if f.Queue != "" {
		about.Queue = x.Queue[Ref{f.Vhost, f.Queue}]
	}
	if len(keys) == 0 && (f.Key != "" || f.Exchange != "" && f.Queue != "") {
		keys = []string{f.Key}
	}
	if f.Exchange == "" && f.Queue != "" { // only the queue says where its keys come from
		sorted := slices.Sorted(slices.Values(keys))
		for _, r := range x.ReceiptsAt[Ref{f.Vhost, f.Queue}] {
			if _, named := slices.BinarySearch(sorted, r.Event.Key); named {
				about.Events = append(about.Events, r.Event.EventRef)
			}
		}
		about.Events = slices.Compact(about.Events)
		return about
	}
	for _, key := range keys {
		for _, ref := range []EventRef{{}, {AnyKey: true}, {Unplaced: true}} {
			if ref.Vhost, ref.Exchange, ref.Key = f.Vhost, f.Exchange, key; x.Event[ref] != nil {
				about.Events = append(about.Events, ref)
			}
		}
	}
	if about.Events == nil && f.Exchange != "" {
		about.Exchange = x.Exchange[Ref{f.Vhost, f.Exchange}]
	}
	return about
}
