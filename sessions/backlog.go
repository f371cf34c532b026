package sessions

import "hearth/vt"

// BacklogVersion changes whenever a pane's backlog may have changed. It is zero until the pane has shown [Spec.Earlier].
type BacklogVersion struct {
	started    bool
	printed    int64
	first, end int
}

// BacklogVersion is cheap, so that a caller can skip a pane whose backlog it has already.
func (p *Pane) BacklogVersion() (version BacklogVersion) {
	p.With(func(term *vt.Terminal) {
		if p.started {
			version = BacklogVersion{started: true, printed: p.printed}
			version.first, version.end = term.Lines()
		}
	})
	return version
}

// showEarlier runs before the program starts.
func (p *Pane) showEarlier(earlier func() []byte) {
	if earlier != nil {
		p.Print(earlier())
	}
	p.With(func(*vt.Terminal) { p.started = true })
}
