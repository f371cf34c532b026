package markdown

type releaser interface {
	comparable
	release()
}

// recent bounds what is kept for things out of view. It has two generations: what
// is used moves to the newer, and when that is full the older is released.
type recent[T releaser] struct {
	newer, older map[T]struct{}
	cost         int // of newer
}

func (r *recent[T]) use(item T, cost, budget int) {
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
