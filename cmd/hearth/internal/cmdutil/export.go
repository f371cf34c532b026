package cmdutil

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"hearth/agentcore/export"
	"hearth/cmd/hearth/internal/console"
	"hearth/internal/replace"
)

// ExportTarget is where an export goes, and in which format.
type ExportTarget struct {
	formats        []export.Format
	format, output string
	force          bool
}

// ExportFlags adds --format, --output and --force to cmd.
func ExportFlags(cmd *cobra.Command, formats []export.Format) *ExportTarget {
	t := &ExportTarget{formats: formats}
	cmd.Flags().StringVar(&t.format, "format", "", t.names()+"; by default the file's extension, or markdown")
	cmd.Flags().StringVar(&t.output, "output", "", "write this `FILE` instead of standard output")
	cmd.Flags().BoolVar(&t.force, "force", false, "overwrite the file if it exists")
	return t
}

func (t *ExportTarget) names() string {
	names := make([]string, len(t.formats))
	for i, f := range t.formats {
		names[i] = strings.ToLower(f.Title())
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// Write produces the export and writes it. A file is touched only once the whole export is ready.
func (t *ExportTarget) Write(cmd *cobra.Command, produce func(io.Writer, export.Format) error) error {
	name := cmp.Or(t.format, filepath.Ext(t.output), string(export.Markdown))
	format, err := export.ParseFormat(name)
	switch {
	case err != nil || !slices.Contains(t.formats, format):
		return UsageError(fmt.Errorf("%q is no format; use %s", name, t.names()))
	case t.output == "" && format == export.PDF && console.IsTerminal(cmd.OutOrStdout()):
		return UsageError(errors.New("a PDF cannot be shown here; name a file with --output"))
	case t.output == "":
		return produce(cmd.OutOrStdout(), format)
	}
	var content bytes.Buffer
	if err := produce(&content, format); err != nil {
		return err
	}
	return WriteExport(cmd, t.output, content.Bytes(), t.force)
}

// WriteExport writes to a file, or to a stream such as /dev/stdout, where there is nothing to overwrite.
func WriteExport(cmd *cobra.Command, name string, content []byte, force bool) error {
	if info, err := os.Stat(name); err == nil {
		if isSameFile(cmd.OutOrStdout(), info) {
			_, err := cmd.OutOrStdout().Write(content)
			return err
		}
		if info.Mode()&(fs.ModeCharDevice|fs.ModeNamedPipe) != 0 {
			return os.WriteFile(name, content, 0o600)
		}
	}
	err := replace.WriteFile(name, content, replace.Options{Overwrite: force})
	if errors.Is(err, fs.ErrExist) {
		return ErrExportExists(name)
	}
	return err
}

// ErrExportExists returns the error for an export that would overwrite a file.
func ErrExportExists(name string) error {
	return fmt.Errorf("%s exists already; name another file, or overwrite it with --force", name)
}

func isSameFile(stream io.Writer, info fs.FileInfo) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	streamInfo, err := file.Stat()
	return err == nil && os.SameFile(streamInfo, info)
}
