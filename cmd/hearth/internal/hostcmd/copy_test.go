package hostcmd

import "testing"

func TestSplitHost(t *testing.T) {
	for arg, want := range map[string][2]string{
		"box:": {"box", ""}, "me@box:a:b": {"me@box", "a:b"}, "me@[::1]:/x": {"me@[::1]", "/x"}, "[::1]:x": {"[::1]", "x"},
		"./a:b": {"", "./a:b"}, "/a:b": {"", "/a:b"}, ":a": {"", ":a"}, "plain": {"", "plain"},
	} {
		if host, name := SplitHost(arg); [2]string{host, name} != want {
			t.Errorf("%s: got %q, %q", arg, host, name)
		}
	}
}
