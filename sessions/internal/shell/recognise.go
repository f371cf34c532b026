package shell

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"hearth/internal/text"
)

// For a shell without integration whose process cannot be inspected, a prompt is recognised by its text.

var patterns = sync.OnceValue(func() (p struct{ prompt, progress, account, switches, more *regexp.Regexp }) {
	// A closing > is a shell's only after user@host; alone it is a REPL's.
	// =# and -# are psql's.
	p.prompt = regexp.MustCompile(`(?:(?:^|[^=-])[$#%❯❱›»λ→➜➤▶\x{e0b0}]|[\w.-]+@[\w.-]+.*[^>]>|^➜ .*\S|[╰└]─) *$`)
	p.progress = regexp.MustCompile(`(?:(?:^|[ \[(])[\d.]+%|##) *$`)
	p.account = regexp.MustCompile(`[\w.-]+@[\w.-]+`)
	p.switches = regexp.MustCompile(`(?:^|[;&|] *)(?:exec +)?(?:su|ssh|mosh|login|chroot|` +
		`(?:sudo|doas)(?: +-\S+(?: +[^- ]\S*)?)* +(?:-\w*[is]\w*|--login|--shell|su|(?:ba|z|fi)?sh)|` +
		`(?:docker|podman|kubectl) +(?:exec|run))(?: |$)`)
	p.more = regexp.MustCompile(`(?:^(?:(?:[db]?quote|heredoc|for|if|then|` +
		`else|while|pipe|cmd(?:and|or|subst)|cursh|subsh|function) ?)*>|[:?]) *$`)
	return p
})

// AsksForMore reports whether a prompt is that of a continuation line, or a question such as `read` asks.
func AsksForMore(prompt string) bool { return patterns().more.MatchString(prompt) }

// EndsLikePrompt reports whether a command may follow a line. Use it only where a shell is known to be running.
func EndsLikePrompt(line string) bool {
	return patterns().prompt.MatchString(line) || strings.HasSuffix(line, ">")
}

// NamesPlace reports whether a prompt shows an account or a folder, or else no word at all, as those of shells do.
func NamesPlace(prompt string) bool {
	return strings.ContainsAny(prompt, "@~/") || strings.Contains(prompt, "bash-") || !strings.ContainsFunc(prompt, unicode.IsLetter)
}

// HoldsPrompt reports whether a line looks like a prompt with a command after it.
func HoldsPrompt(line string) bool {
	const longestPrompt = 300
	for i, r := range line[:min(len(line), longestPrompt)] {
		if r == ' ' && EndsLikePrompt(line[:i]) {
			return true
		}
	}
	return false
}

// PromptBefore returns the prompt at the start of a screen line, on which some
// or all of typed has been echoed, if it looks like a shell's.
func PromptBefore(line, typed string) (prompt string, ok bool) {
	for i := max(0, len(line)-len(typed)); i <= len(line); i++ {
		if strings.HasPrefix(typed, line[i:]) {
			prompt = line[:i]
			break
		}
	}
	return prompt, patterns().prompt.MatchString(prompt) && !patterns().progress.MatchString(prompt)
}

// Identity is the login that a prompt shows.
type Identity struct {
	Account string // user@host, if it has that
	Root    bool
}

// IdentityIn reads a prompt.
func IdentityIn(prompt string) Identity {
	return Identity{patterns().account.FindString(prompt), strings.HasSuffix(strings.TrimSpace(prompt), "#")}
}

// Switches reports whether a command line may lead to a shell of another user or host.
func Switches(line string) bool { return patterns().switches.MatchString(strings.TrimSpace(line)) }

// SwitchedUser returns the account whose shell a command line of su or sudo starts.
func SwitchedUser(argv []string) (user string, ok bool) {
	if len(argv) == 0 || argv[0] != "su" && argv[0] != "sudo" || !Switches(strings.Join(argv, " ")) {
		return "", false
	}
	user, afterSu := "root", false
	for i, word := range argv {
		asUser := i > 0 && (argv[i-1] == "--user" || strings.HasPrefix(argv[i-1], "-") && strings.HasSuffix(argv[i-1], "u"))
		switch {
		case word == "-c":
			return "", false
		case asUser, afterSu && !strings.HasPrefix(word, "-") && !strings.Contains(word, "/"):
			user = word
		}
		afterSu = afterSu || word == "su"
	}
	return text.Line(user), true
}
