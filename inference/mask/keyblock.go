package mask

import "strings"

// keyBlocks finds the bodies of private keys (PEM, OpenSSH, PGP, PuTTY, OpenVPN), also
// where the text starts or ends inside one.
func keyBlocks(s string) []span {
	var spans []span
	add := func(start, end int) {
		body := strings.TrimLeft(s[start:end], " \t\r\n")
		start = end - len(body)
		body = strings.TrimRight(body, " \t\r\n")
		if body != "" && body != Placeholder {
			spans = append(spans, span{start, start + len(body)})
		}
	}
	from, open := 0, false // the end of the last marker, and whether it was a BEGIN
	for {
		m, begins := nextMarker(s, from)
		switch {
		case open && m.found() && !begins && m.start-from < maxKey:
			add(from, m.start)
		case open:
			add(from, from+keyLinesAfter(s[from:m.start]))
			fallthrough
		default:
			if m.found() && !begins {
				add(from+keyLinesBefore(s[from:m.start]), m.start)
			}
		}
		if !m.found() {
			break
		}
		from, open = m.end, begins
	}
	for _, heading := range [...]string{"Private-Lines: ", "BEGIN OpenVPN Static key V1-----"} {
		for from := 0; ; {
			_, after, found := strings.Cut(s[from:], heading)
			if !found {
				break
			}
			start := skip(s, len(s)-len(after), digit)
			from = start + keyLinesAfter(s[start:])
			add(start, from)
		}
	}
	return spans
}

// maxKey is above any real key. Markers further apart belong to two cut keys.
const maxKey = 32 << 10

// nextMarker finds a private key's BEGIN or END line. Without one it returns an
// empty span at the end of s.
func nextMarker(s string, from int) (marker span, begins bool) {
	for {
		i := strings.Index(s[from:], "PRIVATE KEY")
		if i < 0 {
			return span{len(s), len(s)}, false
		}
		i += from
		start := skipBack(s, i, upper|digit|blank)
		label := strings.TrimSpace(s[start:i])
		end := len(s) - len(strings.TrimPrefix(s[i+len("PRIVATE KEY"):], " BLOCK"))
		begins = strings.HasPrefix(label, "BEGIN")
		if start > from && s[start-1] == '-' && (begins || strings.HasPrefix(label, "END")) {
			dashesBefore := max(from, skipBack(s, start, joiner))
			return span{dashesBefore, len(s) - len(strings.TrimLeft(strings.TrimPrefix(s[end:], " "), "-"))}, begins
		}
		from = end
	}
}

// keyLinesAfter returns how much of the start of s continues a key.
func keyLinesAfter(s string) (n int) {
	offset := 0
	for line := range strings.Lines(s) {
		offset += len(line)
		text := strings.TrimSpace(line)
		switch name, _, _ := strings.Cut(text, ": "); {
		case name == "Proc-Type" || name == "DEK-Info" || name == "Version" || name == "Comment", text == "":
		case keyLine(text):
			n = offset
		default:
			return n
		}
	}
	return n
}

// keyLinesBefore returns where the lines start that lead up to an END marker.
func keyLinesBefore(s string) int {
	start := len(s)
	for end := len(s); end > 0; {
		from := strings.LastIndexByte(s[:end], '\n') + 1
		if text := strings.TrimSpace(s[from:end]); keyLine(text) {
			start = from
		} else if end < len(s) {
			break
		}
		end = from - 1
	}
	return start
}

// keyLine accepts base64, also behind a prefix such as grep or a log adds.
func keyLine(text string) bool {
	text = strings.TrimPrefix(text, `\n`)
	for i := 0; i < len(text); i++ {
		end := skip(text, i, base64Std)
		if end-i == len(text) || end-i >= 24 && looksRandom(text[i:end]) {
			return true
		}
		i = end
	}
	return false
}
