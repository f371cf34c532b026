package widget

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"gioui.org/layout"
	"gioui.org/op"
	"mvdan.cc/sh/v3/syntax"

	"hearth/gui/internal/future"
	"hearth/internal/system"
	"hearth/sessions/files"
)

// PathKind is the kind of file that a path field accepts.
type PathKind uint8

// The kinds of path. The zero kind is for a field that holds none.
const (
	FilePath    PathKind = iota + 1
	FolderPath           // files are not offered
	AnyPath              // a file or a folder
	NewFilePath          // a file that need not exist, so browsing keeps its name
	ProgramPath          // a file, except that a word without a slash is looked up in PATH
	CommandPath          // a ProgramPath at the start of a command line, so it is quoted as for a shell
)

func (k PathKind) takesFolders() bool { return k == FolderPath || k == AnyPath }

func (k PathKind) isProgram() bool { return k == ProgramPath || k == CommandPath }

// fieldText returns a file's path as a field of this kind holds it. Only a CommandPath is quoted.
func (k PathKind) fieldText(path string) string {
	if quoted, err := syntax.Quote(path, syntax.LangPOSIX); k == CommandPath && err == nil {
		return quoted
	}
	return path
}

// Path makes a [Field] complete what is typed, and gives it a button to browse.
type Path struct {
	Kind PathKind
	// List reads a folder as it is typed, in the background. If it is nil, the folder is
	// on this computer, and a relative one starts in the home folder.
	List func(ctx context.Context, dir string) (files.Listing, error)
	// Source names what List reads. What was read is forgotten when it changes.
	Source string
	// OnRequest keeps List from running until the user presses Down or browses. Use it if List logs in to a host.
	OnRequest bool
	// NoButton is for a field that is above a listing of its own.
	NoButton bool
	// OnBrowsed, if set, runs after browsing has filled the field.
	OnBrowsed func()
}

// separators end the folder's part of a typed path.
const separators = "/" + string(os.PathSeparator)

// splitPath splits a typed path after its last separator.
func splitPath(text string) (dir, name string) {
	i := strings.LastIndexAny(text, separators) + 1
	return text[:i], text[i:]
}

func listLocal(ctx context.Context, dir string) (files.Listing, error) {
	if !system.IsAbs(dir) && !strings.HasPrefix(filepath.ToSlash(dir), "~/") {
		dir = "~/" + dir
	}
	return files.Browse(ctx, files.Local(), filepath.ToSlash(dir))
}

// folderReader reads one folder at a time in the background.
type folderReader struct {
	source, dir string
	started     bool
	pending     *future.Future[files.Listing] // set until the result is taken

	listing files.Listing
	err     error
}

// folderPoll is how often a frame is drawn while a folder is being read.
const folderPoll = 16 * time.Millisecond

// read starts reading dir unless it has been read, and reports whether the result has just arrived.
func (r *folderReader) read(gtx layout.Context, p Path, dir string) (arrived bool) {
	if !r.started || dir != r.dir || p.Source != r.source {
		r.start(p, dir)
	}
	if r.pending == nil {
		return false
	}
	if !r.pending.Ready() {
		gtx.Execute(op.InvalidateCmd{At: gtx.Now.Add(folderPoll)})
		return false
	}
	r.listing, r.err = r.pending.Result()
	r.pending = nil
	return true
}

func (r *folderReader) start(p Path, dir string) {
	r.forget()
	list := p.List
	if list == nil {
		list = listLocal
	}
	*r = folderReader{source: p.Source, dir: dir, started: true}
	r.pending = future.Start(context.Background(), func() {}, func(ctx context.Context) (files.Listing, error) {
		listing, err := list(ctx, dir)
		if listing.File != "" { // dir is a file, and the listing is that of its folder
			listing.Rows = nil
		}
		return listing, err
	})
}

// forget stops reading, and drops the cached result.
func (r *folderReader) forget() {
	r.pending.Cancel()
	*r = folderReader{}
}

// starting returns the entries whose names start with prefix, in any letter case.
// Hidden ones count if prefix starts with a dot, or with showHidden.
func (r *folderReader) starting(prefix string, kind PathKind, showHidden bool) (rows []files.Row) {
	lower := strings.ToLower(prefix)
	for _, row := range r.listing.Rows {
		hidden := strings.HasPrefix(row.Name, ".") && prefix == "" && !showHidden
		untypable := !utf8.ValidString(row.Name) || strings.ContainsFunc(row.Name, unicode.IsControl)
		if row.HasPrefix(lower) && !hidden && !untypable && (row.Folder || kind != FolderPath) {
			rows = append(rows, row)
		}
	}
	return rows
}

// completed is a row's name as completion writes it.
func completed(row files.Row) string {
	if row.Folder {
		return row.Name + "/"
	}
	return row.Name
}

// commonStart returns what all rows begin with.
func commonStart(rows []files.Row) string {
	common := []rune(completed(rows[0]))
	for _, row := range rows[1:] {
		name := []rune(completed(row))
		for len(common) > len(name) || !slices.Equal(common, name[:len(common)]) {
			common = common[:len(common)-1]
		}
	}
	return string(common)
}
