package vt_test

import (
	"fmt"
	"strings"

	"hearth/vt"
)

func ExampleTerminal() {
	term := vt.New(80, 24, vt.Options{})
	fmt.Fprint(term, "loading…\r\x1b[K\x1b[32mready\x1b[m\r\n")
	fmt.Println(strings.TrimSpace(term.RecentText(24)))

	// The program asks where the cursor is.
	fmt.Fprint(term, "\x1b[6n")
	fmt.Printf("%q\n", term.TakeReplies())
	// Output:
	// ready
	// "\x1b[2;1R"
}

func ExampleTerminal_EncodeKey() {
	term := vt.New(80, 24, vt.Options{})
	fmt.Printf("%q\n", term.EncodeKey(vt.Key{Code: vt.KeyUp}))

	// An editor turns on application cursor keys.
	fmt.Fprint(term, "\x1b[?1h")
	fmt.Printf("%q\n", term.EncodeKey(vt.Key{Code: vt.KeyUp}))
	// Output:
	// "\x1b[A"
	// "\x1bOA"
}
