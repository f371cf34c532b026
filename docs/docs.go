// Package docs is the manual, which F1 and `hearth manual` show.
package docs

import "embed"

// Pages holds the manual's Markdown files and their screenshots.
//
//go:embed *.md images/*.png
var Pages embed.FS
