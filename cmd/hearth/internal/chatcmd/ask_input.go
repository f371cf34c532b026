package chatcmd

import (
	"errors"
	"io"
	"strings"

	"hearth/agentcore/chat"
	"hearth/cmd/hearth/internal/console"
)

// readAskInput returns what is piped into ask, if anything.
func readAskInput(in io.Reader) ([]chat.Attachment, error) {
	if console.IsTerminal(in) {
		return nil, nil
	}
	text, err := console.ReadPiped(in)
	if err != nil {
		return nil, err
	}
	if strings.Count(text, "\x00") > len(text)/10 {
		return nil, errors.New("standard input is not text; convert it first, for example with strings or iconv")
	}
	text = strings.Trim(strings.ReplaceAll(text, "\x00", "\n"), "\r\n")
	if text == "" {
		return nil, nil
	}
	return []chat.Attachment{{Name: chat.Lines(text, "piped"), Text: text}}, nil
}
