// Package drop receives files that the user drags from another program.
//
// Any area can take them. It declares a tag with event.Op, as for the pointer, and asks for [Filter] in every frame:
//
//	for e, ok := gtx.Event(drop.Filter(tag)); ok; e, ok = gtx.Event(drop.Filter(tag)) {
//		if items, dropped := drop.Items(e); dropped {
//			upload(items)
//		}
//	}
//
// A drop goes to the topmost area under the pointer that asks for it. It needs the Gio patches in third_party/gio.
package drop

import (
	"io"
	"net/url"
	"os"
	"strings"

	"gioui.org/io/event"
	"gioui.org/io/transfer"
)

// listType is the media type of RFC 2483, in which file managers and browsers offer what is dragged.
const listType = "text/uri-list"

// Item is one dropped thing.
type Item struct {
	// URL is the address as it was dropped.
	URL string
	// Path is empty unless the item is a file of this computer.
	Path string
}

// Filter matches drops on a tag's area.
func Filter(tag event.Tag) event.Filter { return transfer.TargetFilter{Target: tag, Type: listType} }

// Items returns what was dropped. It reports false for any other event, and for an empty drop.
func Items(e event.Event) ([]Item, bool) {
	data, ok := e.(transfer.DataEvent)
	if !ok || data.Type != listType {
		return nil, false
	}
	reader := data.Open()
	defer reader.Close()
	list, err := io.ReadAll(reader)
	if err != nil {
		return nil, false
	}
	hostname, _ := os.Hostname() // on error, only addresses without a host are local
	items := parse(string(list), hostname)
	return items, len(items) > 0
}

func parse(list, hostname string) (items []Item) {
	for line := range strings.Lines(list) {
		line = strings.TrimRight(line, "\r\n\x00")
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			items = append(items, Item{URL: line, Path: localPath(line, hostname)})
		}
	}
	return items
}

// localPath does not use url.Parse, which would cut a name at a # or ? that its sender has not escaped.
func localPath(address, hostname string) string {
	rest, isFile := strings.CutPrefix(address, "file:")
	if !isFile {
		return ""
	}
	if withHost, ok := strings.CutPrefix(rest, "//"); ok {
		host, path, _ := strings.Cut(withHost, "/")
		if host != "" && host != "localhost" && !strings.EqualFold(host, hostname) {
			return ""
		}
		rest = "/" + path
	}
	path, err := url.PathUnescape(rest)
	if err != nil { // the sender escapes nothing, and the name holds a %
		path = rest
	}
	if !strings.HasPrefix(path, "/") || strings.Contains(path, "\x00") {
		return ""
	}
	return path
}
