package broker

import (
	"context"
	"time"

	"github.com/evcatalog/evcatalog/internal/model/topology"
)

// How long a reading and a failure are kept.
const (
	readingLasts = time.Minute
	failureLasts = 5 * time.Second
)

// Cache keeps the latest reading of a live broker. A nil Cache keeps nothing.
type Cache struct {
	of      Connection
	expires time.Time
	reading topology.Topology
	err     error
}

// Read is ReadLive, unless the same connection was read a moment ago.
func (c *Cache) Read(ctx context.Context, conn Connection) (topology.Topology, error) {
	if c == nil {
		return ReadLive(ctx, conn)
	}
	if c.of.Now = conn.Now; c.of != conn || time.Now().After(c.expires) {
		c.reading, c.err = ReadLive(ctx, conn)
		if c.of, c.expires = conn, time.Now().Add(readingLasts); c.err != nil {
			c.expires = time.Now().Add(failureLasts)
		}
	}
	// Callers add to the lists and filter them in place.
	var own topology.Topology
	own.Add(c.reading)
	return own, c.err
}
