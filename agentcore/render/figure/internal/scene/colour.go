package scene

import (
	"image/color"
	"math"
	"strconv"
	"strings"

	"github.com/lucasb-eyer/go-colorful"
	"golang.org/x/image/colornames"
)

// ParseColour reads a colour of CSS. It is transparent for none, and for what cannot be read.
func ParseColour(text string) color.NRGBA {
	text = strings.ToLower(strings.TrimSpace(text))
	if digits, ok := strings.CutPrefix(text, "#"); ok {
		return hexColour(digits)
	}
	name, list, ok := strings.Cut(text, "(")
	if !ok {
		return color.NRGBA(colornames.Map[text])
	}
	parts := append(strings.FieldsFunc(list, func(r rune) bool { return strings.ContainsRune(" ,/)", r) }), "1")
	if len(parts) < 4 {
		return color.NRGBA{}
	}
	// part returns a number, or a percentage of whole, between 0 and whole.
	part := func(i int, whole float64) float64 {
		digits, percent := strings.CutSuffix(strings.TrimSuffix(parts[i], "deg"), "%")
		v, _ := strconv.ParseFloat(digits, 64)
		if percent {
			v = v * whole / 100
		}
		return min(max(v, 0), whole)
	}
	c := color.NRGBA{uint8(part(0, 255)), uint8(part(1, 255)), uint8(part(2, 255)), uint8(255 * part(3, 1))}
	if strings.HasPrefix(name, "hsl") {
		c.R, c.G, c.B = colorful.Hsl(math.Mod(part(0, 720), 360), part(1, 1), part(2, 1)).Clamped().RGB255()
	}
	return c
}

func hexColour(digits string) color.NRGBA {
	if len(digits) <= 4 {
		short := digits
		digits = ""
		for _, d := range short {
			digits += string(d) + string(d)
		}
	}
	v, err := strconv.ParseUint((digits + "ff")[:min(len(digits)+2, 8)], 16, 32)
	if err != nil || len(digits) < 6 {
		return color.NRGBA{}
	}
	return color.NRGBA{uint8(v >> 24), uint8(v >> 16), uint8(v >> 8), uint8(v)}
}

// Mix returns the opaque colour that lies a fraction of the way from a to b.
func Mix(a, b color.NRGBA, part float64) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float64(a)*(1-part) + float64(b)*part + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 255}
}

// Over returns how c looks on the background colour bg.
func Over(c, bg color.NRGBA) color.NRGBA { return Mix(bg, c, float64(c.A)/255) }

func luminance(c color.NRGBA) float64 {
	r, g, b := colorful.Color{R: float64(c.R) / 255, G: float64(c.G) / 255, B: float64(c.B) / 255}.LinearRgb()
	return 0.2126*r + 0.7152*g + 0.0722*b
}

// Contrast returns WCAG's ratio between two colours, from 1 to 21.
func Contrast(a, b color.NRGBA) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x, y) / min(x, y)
}

// Legible returns fg, made lighter or darker until it has the given contrast with bg. A model chooses its colours for
// a white background, and the theme's may be dark.
func Legible(fg, bg color.NRGBA, contrast float64) color.NRGBA {
	far, white := color.NRGBA{A: 255}, color.NRGBA{255, 255, 255, 255}
	if Contrast(white, bg) > Contrast(far, bg) {
		far = white
	}
	for part := 0.0; part < 1; part += 0.1 {
		if c := Mix(fg, far, part); Contrast(c, bg) >= contrast {
			return c
		}
	}
	return far
}
