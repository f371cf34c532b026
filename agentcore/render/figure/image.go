package figure

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the formats that an answer may hold
	_ "image/jpeg"
	_ "image/png"
	"math"
	"net/url"
	"strings"

	_ "golang.org/x/image/bmp" // likewise
	"golang.org/x/image/draw"
)

const (
	maxImageBytes  = 8 << 20
	maxImageSide   = 8192
	maxImagePixels = 16 << 20
)

var errNoImage = errors.New("it is not a whole PNG, JPEG, GIF or BMP image")

// decode draws the image in a data: address.
func decode(address string, o Options) (Picture, error) {
	kind, payload, _ := strings.Cut(strings.TrimSpace(address), ",")
	kind = strings.ToLower(kind)
	if !strings.HasSuffix(kind, ";base64") {
		if source, err := url.PathUnescape(payload); err == nil && strings.HasPrefix(kind, "data:image/svg") {
			return DrawPicture(SVG, source, o)
		}
		return Picture{}, errors.New("it is not base64 data")
	}
	payload = strings.TrimRight(strings.Join(strings.Fields(payload), ""), "=")
	if base64.RawStdEncoding.DecodedLen(len(payload)) > maxImageBytes {
		return Picture{}, errors.New("the image is over 8 MB")
	}
	data, err := base64.RawStdEncoding.DecodeString(payload)
	if err != nil {
		return Picture{}, errors.New("its base64 data is damaged")
	}
	if strings.HasPrefix(kind, "data:image/svg") {
		return DrawPicture(SVG, string(data), o)
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil || size.Width < 1 || size.Height < 1 {
		return Picture{}, errNoImage
	}
	if max(size.Width, size.Height) > maxImageSide || size.Width*size.Height > maxImagePixels {
		return Picture{}, fmt.Errorf("the image is %d by %d pixels, over the limit of 8,192 a side and 16 megapixels",
			size.Width, size.Height)
	}
	source, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		return Picture{}, errNoImage
	}
	scale := o.fit(float64(size.Width), float64(size.Height))
	scaled := func(n int) int { return max(int(math.Round(float64(n)*scale)), 1) }
	picture := image.NewRGBA(image.Rect(0, 0, scaled(size.Width), scaled(size.Height)))
	draw.Draw(picture, picture.Rect, image.NewUniform(o.Paper), image.Point{}, draw.Src)
	draw.BiLinear.Scale(picture, picture.Rect, source, source.Bounds(), draw.Over, nil)
	return Picture{picture, scale}, nil
}
