package chat

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// sessionLanguages name a block that shows prompts, commands and their output.
var sessionLanguages = []string{"console", "terminal", "shell-session", "shellsession", "sh-session", "bash-session"}

// shellPrompt matches "$ ", "(venv) me@web:~$ ", "[root@web ~]# " and "PS C:\> ". A bare "# " is more often a comment.
var shellPrompt = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^ *(\([\w.-]+\) )?([$%❯]|[\w.-]+@[\w.-]+(:[^\s$#]*| [^\s$#%]+ )?[$#%]|` +
		`\[[\w.-]+@[^\]]+\][$#]|PS( [^>]*)?>)( +|$)`)
})

func isComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// commands returns the text of the block. Of a terminal session it returns only
// the commands, without prompts and output, and reports true.
func (c Code) commands() (text string, isSession bool) {
	text = trimmed(c.Text)
	language := strings.ToLower(c.Language)
	labelled := slices.Contains(sessionLanguages, language)
	if !labelled && language != "" && !slices.Contains(shells, language) {
		return text, false
	}
	lines := strings.Split(text, "\n")
	if labelled && len(lines) == 1 {
		return strings.TrimPrefix(text[len(shellPrompt().FindString(text)):], "# "), true
	}
	first := slices.IndexFunc(lines, shellPrompt().MatchString)
	if first < 0 || !labelled && first != slices.IndexFunc(lines, func(line string) bool { return !isComment(line) }) {
		return text, false
	}
	var commands []string
	for i := first; i < len(lines); i++ {
		prompt := shellPrompt().FindString(lines[i])
		if prompt == "" || prompt == lines[i] {
			continue
		}
		command := lines[i][len(prompt):]
		for !strings.HasPrefix(prompt, "PS") && i+1 < len(lines) && continues(command) {
			i++
			command += "\n" + strings.TrimPrefix(lines[i], "> ")
		}
		commands = append(commands, command)
	}
	return strings.Join(commands, "\n"), true
}

// continues reports whether a shell would ask for another line after command.
func continues(command string) bool {
	const longest = 8 << 10 // the parser restarts for each line
	if len(command) > longest || strings.HasSuffix(command, `\`) {
		return true
	}
	_, err := syntax.NewParser().Parse(strings.NewReader(command+"\n"), "")
	return syntax.IsIncomplete(err)
}
