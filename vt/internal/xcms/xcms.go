// Package xcms reads the device-independent colours of X11, such as CIEXYZ:0.2/0.3/0.4, which xterm accepts in OSC 4.
//
// It gives the colours that xterm shows. So it models the monitor that Xlib assumes when a screen has no profile,
// and keeps Xlib's scales for CIELab and CIELuv, which differ from the CIE's.
package xcms

import (
	"math"
	"sort"
	"strconv"
	"strings"
)

// triple is a colour as CIE XYZ, or as the intensities of red, green and blue.
type triple [3]float64

// The assumed monitor: its white, and the matrix from XYZ to intensities.
var (
	white       = triple{0.9496644, 1, 1.4060403}
	intensities = [3]triple{
		{3.4834048, -1.5217637, -0.5592313},
		{-1.0715275, 1.9659380, 0.0367369},
		{0.0635118, -0.2002050, 0.8107094},
	}
)

// response is how bright one of the monitor's channels is at each level.
type response struct {
	dark         int        // the highest level that gives no light
	coefficients [5]float64 // of a polynomial in level/255, for the levels above
}

var responses = [3]response{
	{9, [5]float64{0.000562, 0, 0.198762, 1.155762, -0.355086}},
	{19, [5]float64{-0.000707, 0, 0.118570, 1.746647, -0.864510}},
	{14, [5]float64{0.000641, 0, 0.103429, 1.729735, -0.833805}},
}

func (r response) intensity(level int) float64 {
	const sampleStep = 5 // the monitor was sampled at every fifth level, and is linear in between
	if level <= r.dark {
		return 0
	}
	past := level % sampleStep
	if past > 0 {
		below, above := r.intensity(level-past), r.intensity(level-past+sampleStep)
		return below + (above-below)*float64(past)/sampleStep
	}
	sum := 0.0
	for power, coefficient := range r.coefficients {
		sum += coefficient * math.Pow(float64(level)/255, float64(power))
	}
	return sum
}

// level is the level whose intensity is nearest.
func (r response) level(intensity float64) uint8 {
	if intensity <= 0 {
		return 0
	}
	return uint8(sort.Search(255, func(level int) bool { return (r.intensity(level)+r.intensity(level+1))/2 >= intensity }))
}

// Parse reads a colour in lower case, in one of the spaces rgbi, ciexyz, ciexyy, cieuvy, cielab, cieluv and tekhvc.
func Parse(spec string) (levels [3]uint8, ok bool) {
	space, rest, _ := strings.Cut(spec, ":")
	values, ok := parseTriple(rest)
	if !ok {
		return levels, false
	}
	light, ok := toIntensities(space, values)
	for i, response := range responses {
		levels[i] = response.level(light[i])
	}
	return levels, ok && !math.IsNaN(light[0]+light[1]+light[2])
}

func parseTriple(text string) (values triple, ok bool) {
	fields := strings.SplitN(text, "/", 4)
	if len(fields) != len(values) {
		return values, false
	}
	for i, field := range fields {
		value, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsInf(value, 0) {
			return values, false
		}
		values[i] = value
	}
	return values, true
}

func toIntensities(space string, values triple) (triple, bool) {
	a, b, c := values[0], values[1], values[2]
	var xyz triple
	switch space {
	case "rgbi":
		return values, min(a, b, c) >= 0 && max(a, b, c) <= 1
	case "ciexyz":
		xyz = values
	case "ciexyy":
		xyz = triple{a * c / b, c, (1 - a - b) * c / b}
	case "cieuvy":
		xyz = fromUV(a, b, c)
	case "cielab":
		xyz = fromLab(a, b, c)
	case "cieluv":
		xyz = fromWhite(a, b/(0.13*a), c/(0.13*a))
	case "tekhvc":
		xyz = fromHVC(a, b, c)
	default:
		return triple{}, false
	}
	return showable(xyz), xyz[1] >= 0 && xyz[1] <= 1
}

// showable returns the intensities for a colour. One that the monitor cannot show is mixed with the grey
// of the same luminance until it can, which keeps its hue.
func showable(xyz triple) triple {
	const faintest = 1e-9
	grey := xyz[1]
	if grey == 0 {
		return triple{}
	}
	var light triple
	share := 1.0
	for i, row := range intensities {
		light[i] = row[0]*xyz[0] + row[1]*xyz[1] + row[2]*xyz[2]
		if limit := max(0, min(light[i], 1)); limit != light[i] {
			share = min(share, (limit-grey)/(light[i]-grey))
		}
	}
	for i := range light {
		light[i] = max(faintest, grey+share*(light[i]-grey))
	}
	return light
}

// fromUV takes the chromaticity u′, v′ and the luminance.
func fromUV(u, v, luminance float64) triple {
	return triple{luminance * 9 * u / (4 * v), luminance, luminance * (12 - 3*u - 20*v) / (4 * v)}
}

func whiteUV() (u, v float64) {
	sum := white[0] + 15*white[1] + 3*white[2]
	return 4 * white[0] / sum, 9 * white[1] / sum
}

// fromWhite takes a lightness from 0 to 100, and how far the chromaticity lies from white's.
func fromWhite(lightness, du, dv float64) triple {
	if lightness == 0 {
		return triple{}
	}
	luminance := cube((lightness + 16) / 116)
	if lightness < 8 {
		luminance = lightness / 903.29
	}
	u, v := whiteUV()
	return fromUV(u+du, v+dv, luminance)
}

// fromHVC takes Tektronix's hue, value and chroma. Hue 0 lies in the direction of its reference red.
func fromHVC(hue, value, chroma float64) triple {
	const redU, redV, chromaScale = 0.7127, 0.4931, 7.50725
	u, v := whiteUV()
	sin, cos := math.Sincos(hue*math.Pi/180 + math.Atan2(redV-v, redU-u))
	distance := chroma / (value * chromaScale)
	return fromWhite(value, distance*cos, distance*sin)
}

func fromLab(lightness, a, b float64) triple {
	if lightness < 8 {
		y := lightness / 9.03292
		return triple{white[0] * (y + a/3893.5), y, white[2] * (y - b/1557.4)}
	}
	root := (lightness + 16) / 116
	return triple{white[0] * cube(root+a/5), cube(root), white[2] * cube(root-b/2)}
}

func cube(x float64) float64 { return x * x * x }
