package place

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"hearth/agentcore/internal/edit"
	"hearth/agentcore/internal/survey"
	"hearth/agentcore/internal/wording"
	"hearth/internal/text"
	"hearth/sessions/runner"
)

// Limits on looking at a goal's paths. A slow model takes a second to read fifty bytes.
const (
	previewLimit = 2 * time.Second
	mostWords    = 100
	mostNamed    = 3
	mostFiles    = 4
	mostManaged  = 12 // the files that are listed for a goal that changes some of them
	mostLines    = 6
	sampleLines  = 2
	sampleWidth  = 120
	smallFile    = 700 // a named file up to this size is shown whole
	headSize     = 2000
	editSize     = 30 << 10 // how much of a file is searched for the lines to change
)

// Purpose says why a goal names its paths.
type Purpose int

// The purposes.
const (
	ToRead Purpose = iota
	// ToCount shows no file whole, since a model then counts by itself, and gets it wrong.
	ToCount
	ToEdit
	// ToManage is for a change to whole files, and not to their text.
	ToManage
)

// PathPreview describes the files at the paths that a goal names.
type PathPreview struct {
	// Paths are those that exist, as a command must spell them.
	Paths []string
	// Folder is the first of them if that is a folder, and File the only one if that is a file.
	Folder, File string
	// Content is all of File, if that is short. Broken says that it does not parse.
	Content string
	Broken  bool
	// HidesComments means that Text omits the prose comments of Content.
	HidesComments bool
	// Mentioned are the lines of File that a goal to edit it seems to mean.
	Mentioned []string
	// Owned says that all of Paths are the user's own. It is known only for a change.
	Owned bool
	// Sample is the first lines of the first file that is shown, and Rows are more of them.
	Sample, Rows []string
	// Text lists some of their files, and shows the start of one.
	Text string
}

// previewFunctions print "=PATH" and some of its files: at for a path, and named for a name somewhere below the folder.
// PRUNED is a placeholder for the folders that are left out.
const previewFunctions = `at() { [ -e "$1" ] || return; echo "=$1"; find -H "$1" -maxdepth 4 PRUNED -type f -print | head -n 40; }
named() { at "./$1" || find . -maxdepth 4 PRUNED -name "$1" -print | head -n 1 | while IFS= read -r p; do at "$p"; done; }
ending() { echo "=."; find . -maxdepth 4 PRUNED -type f -name "*$1" -print | head -n 40; }
exec 2>/dev/null
`

const pruned = `\( -name .git -o -name node_modules -o -name .cache -o -path /proc -o -path /sys -o -path /dev \) -prune -o`

var (
	extension  = regexp.MustCompile(`^\*?\.[a-z0-9]{1,4}$`)
	likeName   = regexp.MustCompile(`^[\pL\pN_.-]*[._][\pL\pN_.-]*\pL[\pL\pN]*$`)
	quotedName = regexp.MustCompile("[\"'`]([^\"'`/*?\\[\\s]+(?: [^\"'`/*?\\[\\s]+)+)[\"'`]")
	kernelFile = regexp.MustCompile(`^/(proc|sys|dev)(/|$)`)
)

// PreviewPaths looks at the files and folders that a goal names, so that a model need not guess at them. It reads no secret file.
func (p *Place) PreviewPaths(ctx context.Context, goal wording.Goal, purpose Purpose) (g PathPreview) {
	if p.Runner == nil || p.UsesPowerShell() {
		return g
	}
	size, listed := headSize, mostFiles
	switch purpose {
	case ToEdit:
		size = editSize
	case ToManage:
		listed = mostManaged
	}
	var lines, all []string
	for _, found := range strings.Split("\n"+p.read(ctx, p.previewScript(string(goal))), "\n=")[1:] {
		path, rest, _ := strings.Cut(found, "\n")
		files := slices.DeleteFunc(strings.Split(rest, "\n"), func(file string) bool { return file == "" || slices.Contains(all, file) })
		if len(files) == 0 || len(g.Paths) == mostNamed || path == "." && len(g.Paths) > 0 {
			continue
		}
		slices.Sort(files)
		g.Paths, all = append(g.Paths, path), append(all, files...)
		if files[0] == path {
			lines = append(lines, g.show(path, p.head(ctx, path, size), goal, purpose))
			continue
		}
		lines = append(lines, listing(path, files, listed))
		if len(g.Paths) > 1 {
			continue
		}
		g.Folder = path
		if file := likeliest(files, string(goal)); purpose != ToManage {
			lines = append(lines, g.show(file, p.head(ctx, file, headSize), goal, ToCount))
		}
	}
	if len(g.Paths) == 1 && g.Folder == "" {
		g.File = g.Paths[0]
	} else {
		g.Content, g.Mentioned = "", nil
	}
	if err := edit.SyntaxError(g.File, g.Content); err != nil && g.Content != "" {
		lines, g.Broken = append(lines, fmt.Sprintf("\nIt does not parse %v.", err)), true
	}
	g.Owned = len(g.Paths) > 0 && (purpose == ToEdit || purpose == ToManage) && p.owns(ctx, g.Paths)
	g.Text = text.Clean(strings.Join(lines, "\n"))
	return g
}

func (p *Place) owns(ctx context.Context, paths []string) bool {
	script := ""
	for _, name := range paths {
		script += "[ -O " + runner.Quote(name) + " ] && "
	}
	return p.read(ctx, script+"echo yes") == "yes\n"
}

func listing(folder string, files []string, most int) string {
	var names []string
	for _, file := range files[:min(len(files), most)] {
		names = append(names, strings.TrimPrefix(file, folder+"/"))
	}
	if len(files) > most {
		names = append(names, "and more")
	}
	return "in " + folder + "/: " + strings.Join(names, ", ")
}

// previewScript tries what looks most like a path first.
func (p *Place) previewScript(goal string) string {
	var paths, names, words, endings []string
	for _, match := range quotedName.FindAllStringSubmatch(goal, mostNamed) {
		paths = append(paths, "at "+runner.Quote("./"+match[1]))
	}
	fields := strings.Fields(quotedName.ReplaceAllString(goal, ""))
	for _, field := range fields[:min(len(fields), mostWords)] {
		word := strings.TrimRight(strings.TrimLeft(field, "\"'`(“‘"), "\"'`),;:?!.”’")
		if rest, ok := strings.CutPrefix(word, "~/"); ok && p.Home != "" {
			word = p.Home + "/" + rest
		}
		word = strings.TrimSuffix(word, "/")
		switch {
		case word == "" || kernelFile.MatchString(word):
		case extension.MatchString(word):
			endings = append(endings, "ending "+runner.Quote(strings.TrimPrefix(word, "*")))
			words = append(words, "at "+runner.Quote("./"+word))
		case strings.HasPrefix(word, "/"):
			paths = append(paths, "at "+runner.Quote(word))
		case strings.Contains(word, "/"):
			paths = append(paths, "at "+runner.Quote("./"+strings.TrimPrefix(word, "./")))
		case likeName.MatchString(word) || strings.ContainsAny(field[:1], "\"'`") && !strings.ContainsAny(word, "*?["):
			names = append(names, "named "+runner.Quote(word))
		default:
			words = append(words, "at "+runner.Quote("./"+word))
		}
	}
	return strings.ReplaceAll(previewFunctions, "PRUNED", pruned) + strings.Join(slices.Concat(paths, names, words, endings), "\n")
}

// likeliest returns the first file with an extension that the goal names, or else the first of all.
func likeliest(files []string, goal string) string {
	for _, file := range files {
		if dot := strings.LastIndexByte(file, '.'); dot > 0 && extension.MatchString(file[dot:]) && strings.Contains(goal, file[dot:]) {
			return file
		}
	}
	return files[0]
}

// head returns the start of a text file. It is empty for a link, and for a file that holds secrets.
func (p *Place) head(ctx context.Context, file string, size int) string {
	quoted := runner.Quote(file)
	folder := strings.TrimSuffix(p.read(ctx, "cd -P "+runner.Quote(path.Dir(file))+" 2>/dev/null && pwd -P"), "\n")
	resolved := runner.Quote(path.Join(folder, path.Base(file)))
	if folder == "" || kernelFile.MatchString(folder) || survey.SecretFile("cat "+quoted+" "+resolved, p.Dir) != "" {
		return ""
	}
	content := p.read(ctx, fmt.Sprintf("[ ! -L %s ] && head -c %[2]d %[1]s 2>/dev/null", quoted, size))
	if strings.ContainsAny(content[:min(len(content), 200)], "\x00"+string(utf8.RuneError)) {
		return ""
	}
	return content
}

// show describes a file that starts with head, and notes what it has shown.
func (p *PathPreview) show(file, head string, goal wording.Goal, purpose Purpose) string {
	if head == "" {
		return file + " is a file"
	}
	rows := strings.Split(strings.Trim(text.Clean(head), "\n"), "\n")
	sample := clipped(rows, sampleLines)
	if p.Sample == nil {
		p.Sample, p.Rows = sample, rows
		if len(head) >= headSize { // its last line may be cut
			p.Rows = rows[:len(rows)-1]
		}
	}
	if purpose == ToEdit {
		p.Mentioned = slices.DeleteFunc(goal.Mentions(file, head), func(line string) bool { return len(line) > 2*sampleWidth })
		if len(p.Mentioned) > mostLines || len(p.Mentioned) == 0 {
			p.Mentioned = nil
		}
	}
	switch {
	case purpose != ToCount && len(head) <= smallFile:
		p.Content = head
		if purpose == ToEdit {
			head = goal.WithoutComments(head)
			p.HidesComments = head != p.Content
		}
		return file + " holds:\n" + strings.TrimRight(head, "\n")
	case p.Mentioned != nil:
		return file + " has, among other lines:\n" + strings.Join(p.Mentioned, "\n")
	}
	return file + " starts with:\n" + strings.Join(sample, "\n")
}

func clipped(lines []string, most int) (short []string) {
	for _, line := range lines[:min(len(lines), most)] {
		short = append(short, text.Clip(line, sampleWidth))
	}
	return short
}

// read returns what one of Hearth's scripts prints within previewLimit.
func (p *Place) read(ctx context.Context, script string) string {
	var output text.Capture
	// Errors are ignored: the model can look up whatever is missing.
	_, _ = p.Runner.Run(ctx, runner.Command{Line: script, Dir: p.Dir, Limit: previewLimit, Sandboxed: true, SystemOnly: true}, &output)
	return output.String()
}
