package xcms

import (
	"strings"
	"testing"
)

// The expected levels are what XParseColor of libX11 1.8 gives on a screen without a profile.
func TestColorsAreThoseOfXlib(t *testing.T) {
	for spec, want := range map[string][3]uint8{
		"rgbi:0.134/0.847/0.764":    {116, 235, 225},
		"rgbi:0/0/1":                {0, 0, 255},
		"ciexyz:0.711/0.936/0.422":  {243, 255, 208},
		"ciexyy:0.426/0.494/0.0939": {114, 98, 14},
		"ciexyy:0.297/0.345/0.0296": {61, 65, 55},
		"cieuvy:0.193/0.281/0.219":  {138, 102, 242},
		"cieuvy:0.335/0.509/0.846":  {255, 230, 229},
		"cielab:80.9/0.0299/0.0982": {221, 197, 183},
		"cieluv:72.2/-0.542/0.891":  {91, 204, 80},
		"tekhvc:325/3.06/2.04":      {38, 23, 31},
		"tekhvc:194/86/18.6":        {163, 226, 227},
		"tekhvc:66.9/99.3/68.8":     {255, 253, 249},
	} {
		if got, ok := Parse(spec); !ok || got != want {
			t.Errorf("%s is %v (%v), want %v", spec, got, ok, want)
		}
	}
}

func TestBadColorsAreRefused(t *testing.T) {
	for _, spec := range []string{
		"", "rgbi:", "rgbi:1/1", "rgbi:1/1/1/1", "rgbi:2/0/0", "rgbi:nan/0/0", "ciexyz:inf/1/1", "ciexyz:0/-1/0",
		"ciexyy:0/0/0.5", "cielab:101/0/0", "tekhvc:0/-1/0", "hsv:1/1/1",
	} {
		if got, ok := Parse(spec); ok {
			t.Errorf("%q is %v", spec, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("tekhvc:325/3.06/2.04")
	f.Add("ciexyy:0.3/1e-300/1")
	f.Fuzz(func(t *testing.T, spec string) {
		if _, ok := Parse(spec); ok && strings.Count(spec, "/") != 2 {
			t.Errorf("%q is accepted", spec)
		}
	})
}
