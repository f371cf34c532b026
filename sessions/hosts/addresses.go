package hosts

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	lookupLimit = 3 * time.Second
	// addressCacheTTL is how long lookups are cached. Each step of a run checks whether the agent is disabled, and
	// needs them.
	addressCacheTTL = time.Minute
)

// addressCache looks up host names, to compare hosts. It is safe for concurrent use.
type addressCache struct {
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)

	mu    sync.Mutex
	known map[string][]netip.Addr
	since time.Time
}

// addresses returns none for a name that cannot be looked up.
func (c *addressCache) addresses(ctx context.Context, host string) []netip.Addr {
	if found, ok := c.cached(host); ok {
		return slices.Clone(found)
	}
	ctx, cancel := context.WithTimeout(ctx, lookupLimit)
	defer cancel()
	found, err := c.lookUp(ctx, "ip", host)
	if err != nil {
		return nil // not kept, since the name may resolve by the time of the login
	}
	for i, address := range found {
		found[i] = address.Unmap()
		if found[i].IsUnspecified() || address == netip.IPv6Loopback() { // 0.0.0.0, :: and ::1 all reach this computer
			found[i] = netip.AddrFrom4([4]byte{127, 0, 0, 1})
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.known[host] = found
	return slices.Clone(found)
}

func (c *addressCache) cached(host string) ([]netip.Addr, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.since) > addressCacheTTL {
		c.known, c.since = map[string][]netip.Addr{}, time.Now()
	}
	found, ok := c.known[host]
	return found, ok
}
