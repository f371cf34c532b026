package typedline

import "hearth/vt"

// Recent is what has been typed since the last key whose effect is unknown, or that was meant for tmux or screen. It
// may be the end of a longer line.
type Recent struct {
	Line
	prefixed bool // the last key was a multiplexer's prefix, so the next one is its command
}

// Prefixed reports whether the next key is a multiplexer's command.
func (r *Recent) Prefixed() bool { return r.prefixed }

// Press applies a key. multiplexed says that tmux or screen may get it first.
func (r *Recent) Press(k vt.Key, multiplexed bool) {
	isPrefix := multiplexed && k.Mods == vt.Ctrl && (k.Code == 'a' || k.Code == 'b' || k.Code == ' ')
	if isPrefix || r.prefixed {
		*r = Recent{prefixed: isPrefix && !r.prefixed}
		return
	}
	r.Line.Press(k)
	if r.Lost() {
		*r = Recent{}
	}
}
