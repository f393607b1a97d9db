package broker

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"

	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// pageSize is the most that the broker allows.
const pageSize = 500

// page is a part of a list. A server that does not page gives the whole list instead.
type page struct {
	Items []counted `json:"items"`
	Count *int      `json:"page_count"`
}

func (p *page) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte("[")) {
		p.Count = new(1)
		return json.Unmarshal(data, &p.Items)
	}
	type plain page
	return json.Unmarshal(data, (*plain)(p))
}

// readPages adds a vhost's exchanges or queues, and shows each to note.
func (s *session) readPages(list, columns string, note func(topology.Ref, counted)) error {
	for number, last, read := 1, 1, 0; number <= last; number++ {
		var p page
		err := s.get(fmt.Sprintf("%s/%s?page=%d&page_size=%d&columns=%s", list, url.PathEscape(s.vhost), number, pageSize, columns), &p)
		switch read += len(p.Items); {
		case number > 1 && s.transport.status == http.StatusBadRequest: // the list has become shorter meanwhile
			return nil
		case err != nil:
			return err
		case p.Count == nil:
			return errNoList
		case read > maxReplyItems:
			return errReplyTooLarge
		}
		for _, entry := range p.Items {
			if err := s.add(list, entry.item, topology.Origin{Source: topology.FromBroker}); err != nil {
				return err
			}
			note(topology.Ref{Vhost: s.vhost, Name: *entry.Name}, entry)
		}
		last = *p.Count
	}
	return nil
}

// readBindings takes one reply, as the broker does not page these.
func (s *session) readBindings() error {
	var all []item
	if err := s.get("bindings/"+url.PathEscape(s.vhost)+"?columns=source,vhost,destination,destination_type,routing_key,arguments", &all); err != nil {
		return err
	}
	for _, it := range all {
		if err := s.add("bindings", it, topology.Origin{Source: topology.FromBroker}); err != nil {
			return err
		}
	}
	return nil
}
