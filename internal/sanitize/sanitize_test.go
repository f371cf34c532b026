package sanitize

import "testing"

func TestForms(t *testing.T) {
	const text = "a\u00a0é\t\x1b[m\u202e\n"
	for got, want := range map[string]string{
		Strip(text):                "a\u00a0é\t[m\n",
		Exact(text + "\xff\u3164"): "a‹U+00A0›é\t‹U+001B›[m‹U+202E›\n‹0xFF›‹U+3164›",
		Name(text):                 "a\u00a0é‹U+0009›‹U+001B›[m‹U+202E›‹U+000A›",
	} {
		if got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}
