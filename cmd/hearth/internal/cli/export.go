package cli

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
	"hearth/internal/replace"
)

// exportTarget is where an export goes, and in which format.
type exportTarget struct {
	formats        []export.Format
	format, output string
	force          bool
}

func exportFlags(cmd *cobra.Command, formats []export.Format) *exportTarget {
	t := &exportTarget{formats: formats}
	cmd.Flags().StringVar(&t.format, "format", "", t.names()+"; by default the file's extension, or markdown")
	cmd.Flags().StringVar(&t.output, "output", "", "write this `FILE` instead of standard output")
	cmd.Flags().BoolVar(&t.force, "force", false, "overwrite the file if it exists")
	return t
}

func (t *exportTarget) names() string {
	names := make([]string, len(t.formats))
	for i, f := range t.formats {
		names[i] = strings.ToLower(f.Title())
	}
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// write touches the file only once the whole export is made.
func (t *exportTarget) write(cmd *cobra.Command, produce func(io.Writer, export.Format) error) error {
	name := cmp.Or(t.format, filepath.Ext(t.output), string(export.Markdown))
	format, err := export.ParseFormat(name)
	switch {
	case err != nil || !slices.Contains(t.formats, format):
		return usageError(fmt.Errorf("%q is no format; use %s", name, t.names()))
	case t.output == "" && format == export.PDF && isTerminalFile(cmd.OutOrStdout()):
		return usageError(errors.New("a PDF cannot be shown here; name a file with --output"))
	case t.output == "":
		return produce(cmd.OutOrStdout(), format)
	}
	var content bytes.Buffer
	if err := produce(&content, format); err != nil {
		return err
	}
	return writeExport(cmd, t.output, content.Bytes(), t.force)
}

// writeExport writes to a file, or to a stream such as /dev/stdout, where there is nothing to overwrite.
func writeExport(cmd *cobra.Command, name string, content []byte, force bool) error {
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
		return errExportExists(name)
	}
	return err
}

func errExportExists(name string) error {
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
