package gather

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/internal/text"
	"hearth/knowledge/memory"
	"hearth/sessions/runner"
)

const instructionsFile = "AGENTS.md"

// NewFile is an AGENTS.md about whose present content the user has not decided.
type NewFile struct {
	// Reference is what Memory.Approve or Memory.Decline needs for just this Text.
	Reference memory.Reference
	Text      string
	// Changed says that the user has decided about an earlier content, and Approved that they approved that.
	Changed, Approved bool
	// Problem, if set, says why the file cannot be used.
	Problem error
}

// NewFiles returns the undecided AGENTS.md of the query's folder, and of the folders above it up to its repository's root.
// The outermost comes first. There are none while the memory is off.
func (g *Gatherer) NewFiles(ctx context.Context, q Query) (files []NewFile) {
	if remembering, _ := g.Settings(); !remembering.Enabled || q.Runner == nil || q.Dir == "" {
		return nil
	}
	var paths []string
	if q.Host == "" {
		paths = findLocally(q.Dir)
	} else {
		paths = findOnHost(ctx, q.Runner, q.Dir)
	}
	if len(paths) == 0 {
		return nil
	}
	names := g.Hosts.Names(ctx, q.Host, q.Resolved)
	for _, name := range slices.Backward(paths) {
		decisions, err := g.Memory.DecisionsOn(name, names)
		if err != nil {
			return nil // gathering reports the store
		}
		file := NewFile{Reference: memory.Reference{Host: q.Host, Path: name}, Changed: len(decisions) > 0}
		if file.Changed { // the new decision replaces this one, whatever the host was called then
			file.Reference, file.Approved = decisions[0].Reference, decisions[0].Approved
		}
		file.Reference, file.Text, file.Problem = ReadReference(ctx, q.Runner, file.Reference)
		decided := slices.ContainsFunc(decisions, func(d memory.Decision) bool { return d.Digest == file.Reference.Digest })
		if !decided {
			files = append(files, file)
		}
	}
	return files
}

// findLocally returns the paths of the files, the innermost first. Outside a repository, only dir counts.
func findLocally(dir string) (paths []string) {
	var inDir []string
	for folder := filepath.Clean(dir); ; folder = filepath.Dir(folder) {
		name := filepath.Join(folder, instructionsFile)
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			paths = append(paths, name)
		}
		if folder == filepath.Clean(dir) {
			inDir = paths
		}
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			return paths
		}
		if folder == filepath.Dir(folder) {
			return inDir
		}
	}
}

// findScript prints how many levels up each file is, and then "root" if it has met a repository's. It needs only a POSIX sh.
const findScript = `n=0; while :; do
[ -f "$d/AGENTS.md" ] && [ -s "$d/AGENTS.md" ] && echo $n
[ -e "$d/.git" ] && echo root && break
case $d in */*) d=${d%/*}; n=$((n+1));; *) break;; esac
done`

// findOnHost is findLocally in one round trip.
func findOnHost(ctx context.Context, host runner.Runner, dir string) (paths []string) {
	var output text.Capture
	dir = path.Clean(dir)
	command := runner.Command{Line: "d=" + runner.Quote(strings.TrimSuffix(dir, "/")) + "; " + findScript, Limit: 10 * time.Second}
	if _, err := host.Run(ctx, command, &output); err != nil {
		return nil
	}
	lines := strings.Fields(output.String())
	for _, line := range lines {
		levels, err := strconv.Atoi(line)
		if err != nil || levels < 0 || levels > strings.Count(dir, "/") || levels > 0 && !slices.Contains(lines, "root") {
			continue
		}
		paths = append(paths, path.Join(dir, strings.Repeat("../", levels), instructionsFile))
	}
	return paths
}
