package mask

import (
	"fmt"
	"strings"
)

// LearnVariables adds the secrets among a shell's variables, each given as NAME=value: the value of one with
// a secret's name, and what is recognised inside any other, such as the password in a URL.
func (k *Known) LearnVariables(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		if name == "" || value == "" || equalsAny(name, "PWD", "OLDPWD") || endsWithAny(name, "_SOCK", "_SOCKET") {
			continue
		}
		if kindOf(name).accepts(value) {
			k.Add(value)
		}
		// An address is not a secret by itself, unless its name says so.
		if strings.Contains(strings.ToLower(name), "webhook") && startsWithAny(value, "https://", "http://") {
			if last := value[strings.LastIndexAny(value, "/=")+1:]; looksGenerated(last) {
				k.Add(last)
			}
		}
		for _, hit := range find(value) {
			k.Add(hit.in(value))
		}
	}
}

// shellForms returns a secret as `set` and `export -p` quote it: in bash's double quotes, in dash's single ones, and in $'…'.
func shellForms(secret string) []string {
	var escaped strings.Builder
	for _, b := range []byte(strings.NewReplacer(`\`, `\\`, "'", `\'`, "\t", `\t`).Replace(secret)) {
		if b < ' ' || b > '~' {
			fmt.Fprintf(&escaped, `\%03o`, b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return []string{
		strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`").Replace(secret),
		strings.ReplaceAll(secret, "'", `'"'"'`),
		escaped.String(),
	}
}
