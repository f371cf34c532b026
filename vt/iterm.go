package vt

import (
	"bytes"
	"image"

	"hearth/vt/internal/graphics"
)

// itermOSC carries iTerm2's commands, of which only those for inline pictures are obeyed.
const itermOSC = 1337

// multipartFile is a picture that arrives in several strings.
type multipartFile struct {
	graphics.InlineFile
	text []byte // in base64
}

func (t *Terminal) itermCommand(data []byte) {
	if !t.showsPictures() {
		return
	}
	name, rest, _ := bytes.Cut(data, []byte{'='})
	partial := t.pictures.multipart
	switch string(name) {
	case "File":
		arguments, text, _ := bytes.Cut(rest, []byte{':'})
		t.inlineFile(graphics.ParseInlineFile(string(arguments)), bytes.Clone(text))
	case "MultipartFile":
		t.pictures.multipart = &multipartFile{InlineFile: graphics.ParseInlineFile(string(rest))}
	case "FilePart":
		if partial == nil || !partial.Inline || len(partial.text)+len(rest) > t.parser.MaxPicture {
			t.pictures.multipart = nil
			return
		}
		partial.text = append(partial.text, rest...)
	case "FileEnd":
		t.pictures.multipart = nil
		if partial != nil {
			t.inlineFile(partial.InlineFile, partial.text)
		}
	}
}

// inlineFile shows a file. One that is not inline asks to be saved, and is dropped.
func (t *Terminal) inlineFile(file graphics.InlineFile, text []byte) {
	if !file.Inline {
		return
	}
	decode := func(budget int) (*Picture, error) {
		data, err := graphics.AppendBase64(nil, text)
		if err != nil {
			return nil, err
		}
		return graphics.DecodeFile(data, budget)
	}
	t.decodeLater(decode, func(pixels *Picture, err error) {
		if err == nil {
			t.showInlineFile(file, pixels)
		}
	})
}

func (t *Terminal) showInlineFile(file graphics.InlineFile, pixels *Picture) {
	t.leavePicture()
	cell := t.cellSize()
	screen := image.Pt(t.cols*cell.X, t.rows*cell.Y)
	size := file.Size(pixels.Size(), cell, screen, screen.X-t.cursor.x*cell.X)
	pixels.Reduce(size)
	placed := t.newInlinePlacement(pixels, size)
	if file.KeepCursor {
		t.placeAt(t.cursor.y, placed)
		return
	}
	t.placeScrolling(placed)
	t.advanceTo(placed.col+placed.cols, t.edge())
}
