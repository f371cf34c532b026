package vt

import (
	"runtime/debug"
	"sync"
	"sync/atomic"

	"hearth/vt/internal/graphics"
)

const (
	// maxPictureText bounds a picture as it arrives in one string, in bytes.
	maxPictureText = 64 << 20
	// largePicture is more bytes of pixels than a frame of video has.
	largePicture = 48 << 20
)

// decoding is a picture that has arrived whole. The parser waits until it is decoded and shown.
type decoding struct {
	// result decodes the picture at its first call. It touches nothing of the terminal.
	result func() (*Picture, error)
	done   atomic.Bool // result returns at once
	finish func(*Picture, error)
}

// showsPictures reports whether the user allows pictures.
func (t *Terminal) showsPictures() bool { return t.options.PictureMemory > 0 }

// decodeLater ends the parser's turn. The first turn after the decoding starts by calling finish with the result of decode.
func (t *Terminal) decodeLater(decode func(budget int) (*Picture, error), finish func(*Picture, error)) {
	budget := t.options.PictureMemory - pictureOverhead - placementOverhead - stripOverhead*MaxSide
	guarded := func() (picture *Picture, err error) {
		defer func() {
			if recover() != nil { // a fault in an image library costs one picture
				picture, err = nil, graphics.ErrDamaged
			}
		}()
		return decode(budget)
	}
	t.pictures.decoding = &decoding{result: sync.OnceValues(guarded), finish: finish}
	t.spend(turn)
}

// PendingDecode returns nil, unless WriteSome has stopped at a picture. The owner then calls the result
// without holding its lock, since a photo takes a second to decode, and calls WriteSome again, even with no output.
// Until then WriteSome uses no bytes.
func (t *Terminal) PendingDecode() func() {
	pending := t.pictures.decoding
	if pending == nil {
		return nil
	}
	return func() {
		_, _ = pending.result()
		pending.done.Store(true)
	}
}

func (t *Terminal) finishDecoding() {
	pending := t.pictures.decoding
	t.pictures.decoding = nil
	picture, err := pending.result()
	large := err == nil && picture.Bytes() > largePicture
	pending.finish(picture, err)
	t.enforcePictureBudget()
	if large { // an idle window would keep the decoder's garbage for minutes
		go debug.FreeOSMemory()
	}
}
