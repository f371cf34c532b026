package graphics

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/draw"
	_ "image/gif" // the formats of DecodeFile
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/tiff" // which chafa sends
	_ "golang.org/x/image/webp"
)

// DecodeFile decodes the contents of a PNG, JPEG, GIF, WebP or TIFF file. Of an animation it takes the first frame.
func DecodeFile(data []byte, budget int) (*Picture, error) {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, ErrDamaged
	}
	size := image.Pt(header.Width, header.Height)
	if err := CheckSize(size, budget); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, ErrDamaged
	}
	bounds := image.Rectangle{Max: size}
	pixels, ok := decoded.(*image.RGBA)
	if !ok || pixels.Rect != bounds {
		pixels = image.NewRGBA(bounds)
		draw.Draw(pixels, bounds, decoded, image.Point{}, draw.Src)
	}
	return newPicture(pixels), nil
}

// AppendBase64 appends the bytes that text encodes, with or without padding.
func AppendBase64(data, text []byte) ([]byte, error) {
	data, err := base64.RawStdEncoding.AppendDecode(data, bytes.TrimRight(text, "="))
	if err != nil {
		return nil, ErrDamaged
	}
	return data, nil
}
