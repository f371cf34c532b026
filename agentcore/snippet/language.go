package snippet

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"hearth/inference/mask"
)

// A language's first extension is the one that a new name gets. Its aliases are also interpreters and file names.
type language struct{ name, extensions, aliases string }

var languages = [...]language{
	{"bash", ".sh .bash .bashrc .bash_profile .profile", "shell shellscript console"}, {"sh", ".sh", "dash ksh ash"},
	{"zsh", ".zsh .zshrc", ""}, {"fish", ".fish", ""}, {"powershell", ".ps1 .psm1", "pwsh ps1"}, {"cmd", ".cmd .bat", "bat batch"},
	{"python", ".py", "py"}, {"perl", ".pl .pm", "pl"}, {"ruby", ".rb", "rb"}, {"applescript", ".applescript", "osascript"},
	{"yaml", ".yml .yaml", "yml ansible"}, {"json", ".json", ""}, {"toml", ".toml", ""},
	{"ini", ".ini .cfg .env .service .timer", "systemd env"},
	{"conf", ".conf", "nginx apache sshd_config"}, {"dockerfile", ".dockerfile", "docker containerfile"}, {"makefile", ".mk", "make"},
	{"sql", ".sql", ""}, {"go", ".go", "golang"}, {"javascript", ".js .mjs", "js node"}, {"typescript", ".ts", "ts"}, {"rust", ".rs", "rs"},
	{"c", ".c .h", ""}, {"cpp", ".cpp .cc .hpp", "c++"}, {"java", ".java", ""},
	{"php", ".php", ""}, {"lua", ".lua", ""}, {"awk", ".awk", "gawk"},
	{"terraform", ".tf", "hcl tf"}, {"xml", ".xml .svg", ""}, {"html", ".html", ""}, {"css", ".css", ""}, {"diff", ".diff .patch", "patch"},
	{"mermaid", ".mmd", ""}, {"text", ".txt .md", "txt plain plaintext"},
}

func known(name string) (language, bool) {
	for _, l := range languages {
		if l.name == name || slices.Contains(strings.Fields(l.aliases), name) {
			return l, true
		}
	}
	return language{}, false
}

func canonical(name string) string {
	if l, ok := known(id(name)); ok {
		return l.name
	}
	return id(name)
}

// Languages returns the languages that have a known extension. A snippet may also name any other language.
func Languages() (names []string) {
	for _, l := range languages {
		names = append(names, l.name)
	}
	return names
}

// Extension returns a language's file extension, with its dot.
func Extension(language string) string {
	if l, ok := known(id(language)); ok {
		return strings.Fields(l.extensions)[0]
	}
	return ".txt"
}

// Detect returns the language that a first line or a file's name shows, or "".
func Detect(name, text string) string {
	if first, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(first, "#!") {
		for word := range strings.FieldsSeq(first[2:]) {
			if l, ok := known(strings.TrimRight(path.Base(word), "0123456789.")); ok && l.name != "ini" { // env
				return l.name
			}
		}
	}
	name = id(path.Base(name))
	for _, l := range languages {
		if slices.Contains(strings.Fields(l.extensions), path.Ext(name)) {
			return l.name
		}
	}
	if l, _ := known(name); l.name == "dockerfile" || l.name == "makefile" || name == "sshd_config" {
		return l.name
	}
	return ""
}

// Name makes a short name, with the language's extension, from a purpose or from the code itself.
func Name(about, language string) string {
	const longest = 32
	if strings.HasPrefix(about, "#!") {
		_, about, _ = strings.Cut(about, "\n")
	}
	about, _, _ = strings.Cut(strings.TrimSpace(about), "\n")
	about, _ = mask.Text(about) // the name would keep the secret after it is removed from the text
	var stem []rune
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(about), isSeparator) {
		if len(stem) > 0 && len(stem)+len(word) > longest {
			break
		}
		stem = append(stem, []rune("-"+word)...)
	}
	if len(stem) == 0 {
		stem = []rune("-snippet")
	}
	return string(stem[1:min(len(stem), longest+1)]) + Extension(language)
}
