package survey

import (
	"regexp"
	"strings"
)

var (
	variable  = regexp.MustCompile(`\$(\w+|\{\w+\})`)
	plainPath = regexp.MustCompile(`^/[\pL\w./@+-]*$`)
)

// ExpandPaths expands the variables that name a file or a folder, such as KUBECONFIG, so that [SecretFile] and [Sweeps]
// see those. The result is not for running. HOME and PWD stay, since both know them.
func ExpandPaths(line string, valueOf func(name string) string) string {
	return variable.ReplaceAllStringFunc(line, func(word string) string {
		name := strings.Trim(word, "${}")
		// The line may give it another value.
		isSet := strings.Contains(line, name+"=") || strings.Contains(line, name+" in ")
		if value := valueOf(name); name != "HOME" && name != "PWD" && !isSet && plainPath.MatchString(value) {
			return value
		}
		return word
	})
}
