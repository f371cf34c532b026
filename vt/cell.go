package vt

// cell is one column of a row, in 8 bytes without pointers:
//
//	bits  0-23  a rune, or with cellCluster an index into tables.clusters
//	bits 24-26  flags
//	bits 32-63  a styleID
//
// The zero cell is an erased one in the default style. A cellWide cell is
// always followed by a cellTail one, and no tail is alone.
type cell uint64

const (
	cellCode    cell = 1<<24 - 1
	cellCluster cell = 1 << 24
	cellWide    cell = 1 << 25
	cellTail    cell = 1 << 26
	cellStyle   cell = 0xffffffff << 32
)

func (c cell) code() rune     { return rune(c & cellCode) }
func (c cell) style() styleID { return styleID(c >> 32) }

// isBlank reports whether the cell draws nothing.
func (c cell) isBlank() bool { return c&^cellStyle == 0 || c&^cellStyle == ' ' }

// Attr is a set of text attributes.
type Attr uint16

// The attributes. Underlines are a three-bit field: see Attr.Underline.
const (
	Bold Attr = 1 << iota
	Italic
	Strike
	Overline
	faint
	blink
	inverse
	hidden
	protected // DECSCA: selective erases leave it
	guarded   // SPA: every erase of a screen or line leaves it

	underlineShift      = 10
	underlineMask  Attr = 7 << underlineShift

	// pictured is set in the cells that a picture covers. Their styles are always tabled; see Terminal.marker.
	pictured Attr = 1 << 13
)

// Underline is the style of an underline.
type Underline uint8

// The underline styles, numbered as in SGR 4:n.
const (
	NoUnderline Underline = iota
	SingleUnderline
	DoubleUnderline
	CurlyUnderline
	DottedUnderline
	DashedUnderline
)

// Underline is the attribute set's underline.
func (a Attr) Underline() Underline { return Underline(a & underlineMask >> underlineShift) }

// WithUnderline replaces the underline.
func (a Attr) WithUnderline(u Underline) Attr { return a&^underlineMask | Attr(u)<<underlineShift }

// cellColor is a colour as a program names it: 0 is the default, 1 to 256 are the
// palette, and with directColor the low bits are an RGB.
type cellColor uint32

const directColor cellColor = 1 << 24

func paletteColor(index int) cellColor { return cellColor(index + 1) }

type style struct {
	fg, bg, underline cellColor
	link              uint32 // index into tables.links; 0 is none
	attr              Attr
}

// styleID is a style of palette colours packed into 31 bits, so that most
// output needs no lookup, or with tabledStyle an index into tables.styles.
type styleID uint32

const tabledStyle styleID = 1 << 31

func (id styleID) cell() cell { return cell(id) << 32 }
