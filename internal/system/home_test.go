//go:build unix

package system

import "testing"

func TestTypedPath(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	for typed, want := range map[string]string{
		"~": "/home/u", "'~/a b'": "/home/u/a b", `"/etc/x"`: "/etc/x", "a/b": "/srv/a/b", "~other": "/srv/~other", "a/~/b": "/srv/a/~/b",
	} {
		if got := TypedPath(" "+typed+"\n", "/srv"); got != want {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
	}
}

func TestAbbreviateHome(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	for path, want := range map[string]string{"/home/u": "~", "/home/u/a": "~/a", "/home/user": "/home/user", "": ""} {
		if got := AbbreviateHome(path); got != want {
			t.Errorf("%q gave %q, want %q", path, got, want)
		}
	}
}
