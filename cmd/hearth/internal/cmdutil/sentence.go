package cmdutil

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// TakeSentence lets a command's arguments be an unquoted sentence. The result is set when they are parsed.
// A word such as -la stays text. One of our own flags in it is refused, since `agent run apt install -y x`
// must not approve everything; such flags may only follow a sentence that is one argument.
func TakeSentence(cmd *cobra.Command, noun string) *string {
	sentence := new(string)
	flags := cmd.Flags()
	flags.SetInterspersed(false)
	ours := func(word string) bool {
		name, _, _ := strings.Cut(word, "=")
		if long, ok := strings.CutPrefix(name, "--"); ok {
			return flags.Lookup(long) != nil
		}
		return len(name) == 2 && name[0] == '-' && flags.ShorthandLookup(name[1:]) != nil
	}
	cmd.Args = func(_ *cobra.Command, words []string) error {
		if at := slices.IndexFunc(words, ours); at > 0 && flags.ArgsLenAtDash() != 0 {
			if at > 1 || flags.Parse(words[1:]) != nil || flags.NArg() > 0 || flags.Changed("help") {
				return fmt.Errorf("%s could be a flag or part of the %s; put flags first, or the %[2]s in quotes", words[at], noun)
			}
			words = words[:1]
		}
		*sentence = strings.TrimSpace(strings.Join(words, " "))
		if *sentence == "" {
			return fmt.Errorf("the %s is empty", noun)
		}
		return nil
	}
	return sentence
}
