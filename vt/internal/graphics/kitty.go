package graphics

import (
	"bytes"
	"compress/zlib"
	"errors"
	"image"
	"image/draw"
	"io"
	"strconv"
)

// The values of KittyCommand.Format.
const (
	FormatRGB  = 24
	FormatRGBA = 32
	FormatPNG  = 100
)

// The reasons for refusing a command.
var (
	ErrInvalid = errors.New("the command has a bad key or value")
	ErrMedium  = errors.New("only direct transmission is supported")
)

// KittyCommand is the control data of one command of the kitty graphics protocol. The comments give the keys.
type KittyCommand struct {
	Action      byte   // a
	Quiet       uint32 // q
	ID          uint32 // i
	Number      uint32 // I
	PlacementID uint32 // p

	Format        uint32 // f
	Medium        byte   // t
	Compression   byte   // o
	Width, Height uint32 // s, v
	More          uint32 // m

	X, Y, W, H       uint32 // x, y, w, h: the part to show; a delete names a cell or a range of ids by X and Y
	OffsetX, OffsetY uint32 // X, Y
	Cols, Rows       uint32 // c, r
	KeepCursor       uint32 // C
	Virtual          uint32 // U
	Parent           uint32 // P
	Z                int32  // z

	Delete byte // d
}

// ParseKitty reads what follows the G of a command. Unknown keys are ignored. After an error,
// the command still holds the valid keys, so that the error can be sent to the right client.
func ParseKitty(data []byte) (command KittyCommand, payload []byte, err error) {
	command = KittyCommand{Action: 't', Format: FormatRGBA, Medium: 'd', Delete: 'a'}
	control, payload, _ := bytes.Cut(data, []byte{';'})
	for pair := range bytes.SplitSeq(control, []byte{','}) {
		if len(pair) == 0 {
			continue
		}
		if len(pair) < 3 || pair[1] != '=' || !command.set(pair[0], string(pair[2:])) {
			err = ErrInvalid
		}
	}
	if command.ID != 0 && command.Number != 0 {
		err = ErrInvalid
	}
	return command, payload, err
}

func (c *KittyCommand) set(key byte, value string) bool {
	if letter := c.letterField(key); letter != nil {
		*letter = value[0]
		return len(value) == 1
	}
	if key == 'z' {
		z, err := strconv.ParseInt(value, 10, 32)
		c.Z = int32(z)
		return err == nil
	}
	field := c.numberField(key)
	if field == nil {
		return true
	}
	number, err := strconv.ParseUint(value, 10, 32)
	if err != nil {
		return false
	}
	*field = uint32(number)
	return true
}

func (c *KittyCommand) letterField(key byte) *byte {
	return fieldFor(key, "atod", &c.Action, &c.Medium, &c.Compression, &c.Delete)
}

func (c *KittyCommand) numberField(key byte) *uint32 {
	return fieldFor(key, "qiIpfsvmxywhXYcrCUP",
		&c.Quiet, &c.ID, &c.Number, &c.PlacementID, &c.Format, &c.Width, &c.Height, &c.More,
		&c.X, &c.Y, &c.W, &c.H, &c.OffsetX, &c.OffsetY, &c.Cols, &c.Rows, &c.KeepCursor, &c.Virtual, &c.Parent)
}

// fieldFor returns the field at the position that key has in keys, or nil.
func fieldFor[T any](key byte, keys string, fields ...*T) *T {
	for i := range len(keys) {
		if keys[i] == key {
			return fields[i]
		}
	}
	return nil
}

// CheckTransmission refuses a transmission by its first command, before any data is kept.
func (c KittyCommand) CheckTransmission(budget int) error {
	switch {
	case c.Medium != 'd':
		// Any host, and any file that is printed, can send a path. So none is ever opened.
		return ErrMedium
	case c.Compression != 0 && c.Compression != 'z':
		return ErrInvalid
	case c.Format == FormatPNG:
		return nil
	case c.Format != FormatRGB && c.Format != FormatRGBA, c.Width == 0, c.Height == 0:
		return ErrInvalid
	}
	return CheckSize(c.size(), budget)
}

func (c KittyCommand) size() image.Point { return image.Pt(int(c.Width), int(c.Height)) }

// Decode decodes the data of a whole transmission.
func (c KittyCommand) Decode(data []byte, budget int) (*Picture, error) {
	if err := c.CheckTransmission(budget); err != nil {
		return nil, err
	}
	var source io.Reader = bytes.NewReader(data)
	if c.Compression == 'z' {
		inflated, err := zlib.NewReader(source)
		if err != nil {
			return nil, ErrDamaged
		}
		source = inflated
	}
	if c.Format != FormatPNG {
		return decodeRaw(source, c.size(), int(c.Format)/8)
	}
	if c.Compression == 'z' {
		var err error
		if data, err = io.ReadAll(io.LimitReader(source, int64(budget))); err != nil {
			return nil, ErrDamaged
		}
	}
	return DecodeFile(data, budget)
}

func decodeRaw(source io.Reader, size image.Point, channels int) (*Picture, error) {
	pixels := image.NewRGBA(image.Rectangle{Max: size})
	row := image.NewNRGBA(image.Rect(0, 0, size.X, 1))
	for y := range size.Y {
		if _, err := io.ReadFull(source, row.Pix[:channels*size.X]); err != nil {
			return nil, ErrTruncated
		}
		if channels == 4 {
			draw.Draw(pixels, row.Rect.Add(image.Pt(0, y)), row, image.Point{}, draw.Src)
			continue
		}
		to := pixels.Pix[y*pixels.Stride:]
		for x := range size.X {
			to[4*x], to[4*x+1], to[4*x+2], to[4*x+3] = row.Pix[3*x], row.Pix[3*x+1], row.Pix[3*x+2], 0xff
		}
	}
	return newPicture(pixels), nil
}
