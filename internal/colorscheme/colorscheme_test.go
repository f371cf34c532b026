package colorscheme

import "testing"

func TestEveryFamilyHasADarkAndALightVariant(t *testing.T) {
	for _, f := range families {
		s, _ := Find(f.name)
		if s.Dark.Title != f.dark || s.Light.Title != f.light || s.Dark.Background.IsLight() || !s.Light.Background.IsLight() {
			t.Errorf("%s is %q and %q", f.name, s.Dark.Title, s.Light.Title)
		}
	}
}

func TestEveryVariantIsFoundByItsNameAndItsTitle(t *testing.T) {
	for _, v := range variants {
		for _, name := range []string{v.Name(), v.Title} {
			if s, ok := Find(name); !ok || s.Dark != v {
				t.Errorf("%s finds %q", name, s.Dark.Title)
			}
		}
	}
	if s, _ := Find(" TokyoNight_Storm"); s.Name != "tokyo-night-storm" {
		t.Errorf("found %q", s.Name)
	}
}
