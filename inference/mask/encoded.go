package mask

import (
	"encoding/base64"
	"strings"
)

const (
	// minEncodedWord is a run of letters and digits that nearly every line of base64 has.
	minEncodedWord = 14
	minEncoded     = 20
	// minWrapped is less than the width at which programs wrap base64.
	minWrapped = 60
)

// encoded recognises base64 that is a private key or a part of one, or that decodes to text with a secret. It has a word at i.
func (sc *scanner) encoded(i int) span {
	s := sc.s
	run := base64Run(s, max(sc.encodedEnd, skipBack(s, i, alnum|sign)), i)
	sc.encodedEnd = run.end
	first := run.in(s)
	if postgresHash(first) {
		return span{run.start + len("md5"), run.end}
	}
	if kinds, _ := mixture(near(first, 0, 64)); len(first) < minEncoded || kinds&letter != letter {
		return span{}
	}
	if len(first) == 65 && first[0] == '+' || len(first) == 71 && first[0] == '+' { // a diff
		run.start++
		first = first[1:]
	}
	head := decode(near(first, 0, 32))
	block, lines := wrappedLines(s, run)
	switch {
	case isPrivateKey(head):
		return block
	case isText(head):
		sc.encodedEnd = block.end
		if len(find(decode(strings.Join(lines, "")))) > 0 {
			return block
		}
	case (len(first) == 64 || len(first) == 70) && looksGenerated(first) && is(byteAt(s, run.end), eol) ||
		len(lines) > 1 && len(first) <= 70:
		sc.encodedEnd = block.end
		if (len(lines) > 1 || startsItsLine(s, run.start)) && !isPublic(s, block, head) {
			return block
		}
	default:
		sc.encodedEnd = block.end
	}
	return span{}
}

// base64Run returns the base64 around i, which starts no earlier than from.
func base64Run(s string, from, i int) span {
	from += strings.LastIndexByte(s[from:i], '=') + 1
	if byteAt(s, from-1) == '\\' && from < i {
		from++
	}
	end := i
	for end < len(s) && is(s[end], base64Std) && s[end] != '=' {
		end++
	}
	for n := 0; n < 2 && byteAt(s, end) == '='; n++ {
		end++
	}
	return span{from, end}
}

// wrappedLines returns the lines of base64 that go on from first. Each may have a prefix of about the length of the first one's.
func wrappedLines(s string, first span) (block span, lines []string) {
	block, lines = first, []string{first.in(s)}
	width := first.end - first.start
	if width < minWrapped || width > 80 {
		return block, lines
	}
	prefix := first.start - skipBack(s, first.start, visible|blank)
	for last := width; last == width && oneOf(byteAt(s, block.end), "\r\n"); {
		start := skip(s, block.end, eol)
		line := near(s, start, prefix+width+3)
		line = line[:skip(line, 0, visible|blank)]
		text := line[max(skipBack(line, len(line), base64Std), len(line)-width):]
		isShortEnd := len(text) >= 4 && len(line)-len(text) <= prefix+1 &&
			(strings.HasSuffix(text, "=") || len(text)%4 == 0 && looksGenerated(text))
		if !is(byteAt(s, start+len(line)), eol) || (len(text) != width || isHex(text)) && !isShortEnd {
			break
		}
		block.end = start + len(line)
		lines = append(lines, text)
		last = len(text)
	}
	return block, lines
}

// decode returns as much as can be decoded.
func decode(text string) string {
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
	return string(data)
}

// derContent returns what follows the header of a DER sequence.
func derContent(head string) string {
	if len(head) < 8 || head[0] != 0x30 {
		return ""
	}
	if head[1] == 0x81 || head[1] == 0x82 {
		return head[2+head[1]&3:]
	}
	return head[2:]
}

// isPrivateKey knows the first bytes of OpenSSH's format, and the version number that starts PKCS #1, PKCS #8 and SEC 1.
func isPrivateKey(head string) bool {
	return strings.HasPrefix(head, "openssh-key-v1") || startsWithAny(derContent(head), "\x02\x01\x00", "\x02\x01\x01")
}

// isPublic reports whether a block is a certificate, a public key or a signature, by its first bytes or a marker next to it.
func isPublic(s string, block span, head string) bool {
	if strings.HasPrefix(derContent(head), "\x30") || strings.HasPrefix(head, "\x00\x00\x00\x07ssh-") ||
		strings.HasPrefix(head, "\x00\x00\x00\x0bssh-") {
		return true
	}
	before, after := s[max(0, block.start-lookBehind):block.start], near(s, block.end, lookBehind)
	return strings.Contains(before, "-BEGIN ") && !strings.Contains(before, "PRIVATE") || strings.Contains(before, "Public-Lines") ||
		strings.Contains(after, "-END ") && !strings.Contains(after, "PRIVATE")
}

// startsItsLine reports whether only indentation, a line number or grep's file name is before i on its line.
func startsItsLine(s string, i int) bool {
	prefix := s[skipBack(s, i, visible|blank):i]
	return strings.Trim(prefix, " \t+-<>|0123456789") == "" || strings.HasSuffix(prefix, ":") && !strings.Contains(prefix, " ")
}
