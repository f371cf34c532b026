package vt

import "hearth/vt/internal/parser"

// Limits of the grid.
const (
	MinCols = 2
	MaxSide = 2000
)

// Options are the user's choices, which no program can change.
type Options struct {
	Scrollback int
	Palette    Palette
	Cursor     CursorStyle
	// ScreenReports lets programs read the screen and resize the grid.
	ScreenReports bool
	// PictureMemory is how many bytes pictures may take. With 0 they are ignored.
	PictureMemory int
}

// Point is a cell. Line numbers count from the first line that the terminal
// ever showed, so a point follows its text into the scrollback.
type Point struct{ Line, Col int }

// Before reports whether p comes first in reading order.
func (p Point) Before(q Point) bool { return p.Line < q.Line || p.Line == q.Line && p.Col < q.Col }

type screen struct {
	rows  []*row
	saved savedCursor
	kitty []kittyFlags // the stack of the kitty keyboard protocol
}

// Terminal is a screen, its scrollback and its modes. It is not safe for
// concurrent use: its owner holds a lock around every call.
type Terminal struct {
	options Options
	parser  parser.Parser
	tables  *tables
	joins   joinCache
	work    int // cells touched in this turn; see spend

	cols, rows         int
	primary, alternate screen
	screen             *screen
	history            history
	// Margins: the first row and column inside, and the first ones past.
	top, bottom, left, right int
	tabs                     []bool

	cursor   cursor
	pen      cell // the style bits that cursor.pen gives to text
	lastRune rune // what REP repeats

	modes, savedModes mode
	level             int // the conformance level that DECSCL set, 1 to 4
	rectExtent        int // DECSACE
	otherKeys         int // xterm's modifyOtherKeys
	cursorRequest     int // DECSCUSR; 0 leaves it to the options
	palette           Palette
	special           specialColors
	cellWidth         int // in pixels, for reports
	cellHeight        int

	title     string
	titles    []string
	shell     shellState
	view      viewport
	selection selection
	caret     caret
	commands  commandList
	frames    frameCache
	pictures  pictureStore

	replies []byte
	events  []Event
}

// New returns a blank terminal. Sizes past the limits are clamped.
func New(cols, rows int, options Options) *Terminal {
	t := &Terminal{tables: &tables{}}
	t.cols, t.rows = clampSize(cols, rows)
	t.primary.rows = newRows(t.cols, t.rows)
	t.SetOptions(options)
	t.Reset()
	return t
}

func clampSize(cols, rows int) (int, int) {
	return clamp(cols, MinCols, MaxSide), clamp(rows, 1, MaxSide)
}

func clamp(v, low, high int) int { return max(low, min(v, high)) }

// SetOptions applies changed settings.
func (t *Terminal) SetOptions(options Options) {
	if options.Palette != t.options.Palette {
		t.palette = options.Palette
		t.frames.repaint()
	}
	if h := &t.history; max(0, options.Scrollback) != h.limit {
		h.limit = max(0, options.Scrollback)
		h.replace(h.rows(h.count), h.first)
	}
	t.options = options
	t.parser.MaxPicture = min(options.PictureMemory, maxPictureText)
	t.enforcePictureBudget()
}

// Size is the grid's size.
func (t *Terminal) Size() (cols, rows int) { return t.cols, t.rows }

// SetCellSize records the size of a cell in pixels, which programs can ask for and pictures are scaled to.
func (t *Terminal) SetCellSize(width, height int) {
	if width != t.cellWidth || height != t.cellHeight {
		t.cellWidth, t.cellHeight = width, height
		t.frames.repaint()
	}
}

// Title is the title that a program set, if any.
func (t *Terminal) Title() string { return t.title }

// OnAlternateScreen reports whether a full-screen program has the terminal.
func (t *Terminal) OnAlternateScreen() bool { return t.screen == &t.alternate }

// TakeReplies returns the answers to queries, to be sent to the program.
// The slice is good until the next call of any method.
func (t *Terminal) TakeReplies() []byte {
	replies := t.replies
	t.replies = t.replies[:0]
	return replies
}

// performer is a Terminal under another name, which keeps the parser's
// callbacks out of the exported API.
type performer Terminal

// softReset is DECSTR.
func (t *Terminal) softReset() {
	const cleared = modeInsert | modeOrigin | modeReverseWrap | modeCursorKeys | modeKeypad | modeSideMargins |
		modeLockKeyboard | modeNational | modeGuards
	t.modes = t.modes&^cleared | modeWrap | modeShowCursor
	t.resetMargins()
	t.cursor = cursor{x: t.cursor.x, y: t.cursor.y, pending: t.cursor.pending}
	t.screen.saved = savedCursor{}
	t.cursorRequest = 0
	t.penChanged()
}

// Reset is RIS. The scrollback stays.
func (t *Terminal) Reset() {
	t.primary = screen{rows: t.primary.rows}
	t.alternate = screen{rows: t.alternate.rows}
	for _, r := range t.alternate.rows {
		r.reset(t.cols, 0)
	}
	t.screen = &t.primary
	t.modes, t.savedModes = defaultModes, defaultModes
	t.level = 4
	t.rectExtent = 0
	t.otherKeys = 0
	t.lastRune = 0
	t.cursor = cursor{}
	t.softReset()
	t.tabs = nil
	t.resizeTabs()
	t.clearRows(0, t.rows)
	if t.title != "" {
		t.emit(Event{Kind: TitleChanged})
	}
	t.title, t.titles = "", nil
	t.pictures.upload, t.pictures.multipart = nil, nil
	t.palette, t.special = t.options.Palette, specialColors{}
	t.frames.repaint()
}

func (t *Terminal) resetMargins() {
	t.top = 0
	t.bottom = t.rows
	t.left = 0
	t.right = t.cols
}

// row is the cursor's row.
func (t *Terminal) row() *row { return t.screen.rows[t.cursor.y] }

// Lines is the range of line numbers that exist: from first to end-1.
func (t *Terminal) Lines() (first, end int) {
	if t.OnAlternateScreen() {
		return t.history.end(), t.history.end() + t.rows
	}
	return t.history.first, t.history.end() + t.rows
}

// line is the row with a line number, or nil if it is gone or yet to come.
func (t *Terminal) line(n int) *row {
	if first, end := t.Lines(); n < first || n >= end {
		return nil
	}
	if y := n - t.history.end(); y >= 0 {
		return t.screen.rows[y]
	}
	return t.history.at(n - t.history.first)
}

// here is the point under the cursor.
func (t *Terminal) here() Point { return Point{t.history.end() + t.cursor.y, t.cursor.x} }
