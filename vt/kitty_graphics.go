package vt

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"hearth/vt/internal/graphics"
)

var (
	errNoPicture   = errors.New("no picture has that id or number")
	errUnsupported = errors.New("animations and relative placements are not supported")
)

// kittyUpload is a transmission, which may come in many chunks.
type kittyUpload struct {
	command graphics.KittyCommand // that of the first chunk
	data    []byte
	err     error // once it is set, further chunks are dropped
}

// APC takes the commands of the kitty graphics protocol.
func (p *performer) APC(data []byte) {
	t := (*Terminal)(p)
	if len(data) == 0 || data[0] != 'G' || !t.showsPictures() {
		return
	}
	command, payload, err := graphics.ParseKitty(data[1:])
	if isKittyReply(payload) {
		return
	}
	// A later chunk names no picture and no format. Anything else means that the last upload was cut short.
	if upload := t.pictures.upload; upload != nil && upload.continuedBy(command) {
		upload.err = cmp.Or(upload.err, err)
		t.receiveChunk(upload, command, payload)
		return
	}
	t.pictures.upload = nil
	switch command.Action {
	case 't', 'T', 'q':
		err = cmp.Or(err, command.CheckTransmission(t.options.PictureMemory))
		t.receiveChunk(&kittyUpload{command: command, err: err}, command, payload)
	case 'f':
		t.receiveChunk(&kittyUpload{command: command, err: errUnsupported}, command, payload)
	case 'a', 'c':
		t.replyKitty(command, errUnsupported)
	case 'p':
		if err == nil {
			err = t.putStored(&command)
		}
		t.replyKitty(command, err)
	case 'd':
		if err == nil {
			t.deleteKitty(command)
		}
	default:
		t.replyKitty(command, graphics.ErrInvalid)
	}
}

// isKittyReply recognises our own replies. A terminal that echoes them must not make us answer again.
func isKittyReply(payload []byte) bool {
	return string(payload) == "OK" || slices.Contains(payload[:min(len(payload), 16)], ':')
}

// continuedBy reports whether a command is the upload's next chunk. Some programs repeat the first chunk's keys in it.
func (u *kittyUpload) continuedBy(next graphics.KittyCommand) bool {
	first := u.command
	sameName := (next.ID == 0 || next.ID == first.ID) && (next.Number == 0 || next.Number == first.Number)
	sameSize := next.Width == 0 || next.Width == first.Width && next.Height == first.Height
	return sameName && sameSize && (next.Action == 't' || next.Action == first.Action)
}

func (t *Terminal) receiveChunk(upload *kittyUpload, chunk graphics.KittyCommand, payload []byte) {
	if upload.err == nil {
		upload.data, upload.err = graphics.AppendBase64(upload.data, payload)
	}
	if len(upload.data) > t.options.PictureMemory {
		upload.err = graphics.ErrTooLarge
	}
	if upload.err != nil {
		upload.data = nil
	}
	upload.command.Quiet = cmp.Or(chunk.Quiet, upload.command.Quiet)
	if chunk.More != 0 {
		t.pictures.upload = upload
		return
	}
	t.pictures.upload = nil
	command := upload.command
	if upload.err != nil {
		t.replyKitty(command, upload.err)
		return
	}
	decode := func(budget int) (*Picture, error) { return command.Decode(upload.data, budget) }
	t.decodeLater(decode, func(pixels *Picture, err error) {
		if err == nil && command.Action != 'q' {
			err = t.storeKitty(&command, pixels)
		}
		t.replyKitty(command, err)
	})
}

// storeKitty keeps a picture, and shows it if the command asks for that. It sets the command's ID if that has a number.
func (t *Terminal) storeKitty(command *graphics.KittyCommand, pixels *Picture) error {
	s := &t.pictures
	if command.Number != 0 {
		command.ID = s.freeID()
	}
	if old := s.byID[command.ID]; old != nil {
		s.dropPictures(func(p *storedPicture) bool { return p == old })
		t.frames.repaint()
	}
	picture := &storedPicture{pixels: pixels, id: command.ID, number: command.Number}
	t.storePicture(picture)
	if command.Action == 'T' {
		return t.putKitty(*command, picture)
	}
	return nil
}

func (s *pictureStore) freeID() uint32 {
	for {
		s.lastID++
		if s.lastID != 0 && s.byID[s.lastID] == nil {
			return s.lastID
		}
	}
}

// findKitty returns the picture with the command's id, or the newest with its number, or nil.
func (t *Terminal) findKitty(command graphics.KittyCommand) *storedPicture {
	if command.Number == 0 {
		return t.pictures.byID[command.ID]
	}
	t.spend(len(t.pictures.all))
	for _, picture := range slices.Backward(t.pictures.all) {
		if picture.number == command.Number {
			return picture
		}
	}
	return nil
}

// putStored places a picture that was sent earlier, and sets the command's ID to the picture's.
func (t *Terminal) putStored(command *graphics.KittyCommand) error {
	picture := t.findKitty(*command)
	if picture == nil {
		return errNoPicture
	}
	command.ID = picture.id
	defer t.enforcePictureBudget()
	return t.putKitty(*command, picture)
}

func (t *Terminal) putKitty(command graphics.KittyCommand, picture *storedPicture) error {
	if command.Parent != 0 {
		return errUnsupported
	}
	source := kittySource(command, picture.pixels.Size())
	if source.Empty() {
		return graphics.ErrInvalid
	}
	kind, id := floatingPlacement, command.PlacementID
	if command.Virtual != 0 {
		kind = virtualPlacement
	}
	if picture.id == 0 {
		id = 0
	}
	t.spend(len(picture.placements))
	replaced := t.pictures.dropPlacements(picture, func(old *placement) bool {
		return old.id == id && (id != 0 || kind == virtualPlacement && old.kind == virtualPlacement)
	})
	if replaced || kind == virtualPlacement {
		t.frames.repaint()
	}
	if kind == floatingPlacement {
		t.leavePicture()
	}
	placed := t.newPlacement(picture, kind, source, kittyTarget(command, source.Size(), t.cellSize()))
	placed.id, placed.z = id, command.Z
	switch {
	case kind == virtualPlacement:
		placed.z = -1 // placeholders draw nothing, and the cursor's outline must show
	case command.KeepCursor != 0:
		t.placeAt(t.cursor.y, placed)
	default:
		t.placeScrolling(placed)
		t.advanceTo(placed.col+placed.cols, t.edge())
	}
	return nil
}

// kittySource is the part of a picture that a command shows.
func kittySource(command graphics.KittyCommand, size image.Point) image.Rectangle {
	corner := image.Pt(int(command.X), int(command.Y))
	extent := image.Pt(cmp.Or(int(command.W), size.X), cmp.Or(int(command.H), size.Y))
	return image.Rectangle{Min: corner, Max: corner.Add(extent)}.Intersect(image.Rectangle{Max: size})
}

// kittyTarget is where a command shows a source of the given size, in pixels from the corner of its first cell.
func kittyTarget(command graphics.KittyCommand, size, cell image.Point) image.Rectangle {
	box := image.Pt(int(min(command.Cols, MaxSide))*cell.X, int(min(command.Rows, MaxSide))*cell.Y)
	corner := image.Pt(min(int(command.OffsetX), cell.X-1), min(int(command.OffsetY), cell.Y-1))
	switch {
	case box == image.Point{}:
	case box.X == 0 || box.Y == 0:
		size = graphics.Fit(size, image.Pt(max(0, box.X-corner.X), max(0, box.Y-corner.Y)))
	case command.Virtual != 0:
		size = graphics.Fit(size, box)
		corner = box.Sub(size).Div(2)
	default:
		size = box.Sub(corner)
	}
	return image.Rectangle{Min: corner, Max: corner.Add(size)}
}

// replyKitty answers a command that names a picture. The errors are all our own constants.
func (t *Terminal) replyKitty(command graphics.KittyCommand, err error) {
	if command.ID == 0 && command.Number == 0 || command.Quiet > 1 || command.Quiet == 1 && err == nil {
		return
	}
	keys := ""
	for i, value := range []uint32{command.ID, command.Number, command.PlacementID} {
		if value != 0 {
			keys += fmt.Sprintf(",%c=%d", "iIp"[i], value)
		}
	}
	message := "OK"
	if err != nil {
		message = kittyErrorCode(err) + ":" + err.Error()
	}
	t.reply("\x1b_G" + keys[1:] + ";" + message + "\x1b\\")
}

func kittyErrorCode(err error) string {
	switch {
	case errors.Is(err, errNoPicture):
		return "ENOENT"
	case errors.Is(err, graphics.ErrTooLarge):
		return "EFBIG"
	case errors.Is(err, graphics.ErrTruncated):
		return "ENODATA"
	case errors.Is(err, errUnsupported), errors.Is(err, graphics.ErrMedium):
		return "ENOTSUP"
	}
	return "EINVAL"
}
