package vt

const (
	// turn is how many cells may be touched before WriteSome returns: a few
	// milliseconds' worth.
	turn = 1 << 20
	// rowCost is the cost of visiting a row, in cells.
	rowCost = 8
	// step bounds a run of text, within which the parser cannot pause.
	step = 4 << 10
)

// Write interprets a program's output. It never fails. The owner follows it
// with TakeReplies and TakeEvents.
func (t *Terminal) Write(output []byte) (int, error) {
	for rest := output; len(rest) > 0 || t.pictures.decoding != nil; {
		if decode := t.PendingDecode(); decode != nil {
			decode()
		}
		rest = rest[t.WriteSome(rest):]
	}
	return len(output), nil
}

// WriteSome is like Write, for an owner that must not hold its lock for long. Three bytes can fill the screen, so it
// stops after a short turn of work, and returns how many bytes it used. It also stops after each picture; see
// PendingDecode.
func (t *Terminal) WriteSome(output []byte) int {
	used := 0
	t.work = 0
	if pending := t.pictures.decoding; pending != nil {
		if !pending.done.Load() {
			return 0
		}
		t.finishDecoding()
		t.collectIfDue()
	}
	for used < len(output) && t.work < turn {
		n := t.parser.Parse(output[used:min(used+step, len(output))], (*performer)(t))
		used, t.work = used+n, t.work+n
		t.collectIfDue()
	}
	return used
}

func (t *Terminal) collectIfDue() {
	if t.tables.gained > minGarbage+t.tables.allowance {
		t.collect()
	}
}

// spend counts the cells that a control touches, if those can be more than a row.
func (t *Terminal) spend(cells int) {
	t.work += cells
	if t.work >= turn {
		t.parser.Pause()
	}
}
