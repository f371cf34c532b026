package markdown

type releaser interface {
	comparable
	release()
}

// generationCache is a cache with two generations. An item that is used moves to the newer one.
// When that is full, the items of the older one are released.
type generationCache[T releaser] struct {
	newer, older map[T]struct{}
	cost         int // of newer
}

func (r *generationCache[T]) use(item T, cost, budget int) {
	if _, ok := r.newer[item]; ok {
		return
	}
	delete(r.older, item)
	if r.newer == nil || r.cost+cost > budget {
		for old := range r.older {
			old.release()
		}
		r.older = r.newer
		r.newer = map[T]struct{}{}
		r.cost = 0
	}
	r.newer[item] = struct{}{}
	r.cost += cost
}
