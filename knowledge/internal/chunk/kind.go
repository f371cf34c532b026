package chunk

import (
	"path/filepath"
	"strings"
)

// kind is a file's format, as its extension gives it.
type kind int

const (
	textFile kind = iota
	markdownFile
	configFile
	numberedFile // a man page, or a rotated log
	htmlFile
	notebookFile
	pdfFile
	wordFile
	openDocumentFile
	flatOpenDocumentFile
	epubFile
)

func isPacked(name string) bool { return strings.EqualFold(filepath.Ext(name), ".gz") }

func kindOf(name string) kind {
	extension := filepath.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz"))
	switch extension {
	case ".md", ".markdown", ".mdx":
		return markdownFile
	case ".ini", ".toml", ".conf", ".cfg", ".cnf":
		return configFile
	case ".html", ".htm", ".xhtml":
		return htmlFile
	case ".ipynb":
		return notebookFile
	case ".pdf":
		return pdfFile
	case ".docx", ".docm", ".dotx", ".dotm":
		return wordFile
	case ".odt", ".ott", ".odm", ".ods", ".ots", ".odp", ".otp", ".odg":
		return openDocumentFile
	case ".fodt", ".fods", ".fodp", ".fodg":
		return flatOpenDocumentFile
	case ".epub":
		return epubFile
	}
	if len(extension) > 1 && extension[1] >= '1' && extension[1] <= '9' {
		return numberedFile
	}
	return textFile
}

// IsDocument reports whether people read a file in a program for its format, and not as text.
func IsDocument(name string) bool {
	switch kindOf(name) {
	case pdfFile, wordFile, openDocumentFile, flatOpenDocumentFile, epubFile:
		return true
	}
	return false
}

// Revision rises when a kind of file is read in a better way, so that a sync reads such files again.
func Revision(name string) int {
	if kind := kindOf(name); IsDocument(name) || kind == htmlFile || kind == notebookFile {
		return 1
	}
	return 0
}
