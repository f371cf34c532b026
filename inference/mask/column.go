package mask

import "strings"

// column recognises the values under a heading that names a secret: in CSV, in a database client's table, and in SQL's INSERT.
func (sc *scanner) column(name span) {
	s := sc.s
	if name.start > sc.headingEnd && name.start < sc.tableEnd {
		return // in a row
	}
	before := byteAt(s, skipBack(s, name.start-quoteLength(oneOf(byteAt(s, name.start-1), "\"`")), blank)-1)
	after := byteAt(s, skip(s, name.end+quoteLength(oneOf(byteAt(s, name.end), "\"`")), blank))
	switch {
	case oneOf(before, "(,") && oneOf(after, ",)") && sc.insertedColumn(name):
	case oneOf(before, ",;|") && (after == before || is(after, eol)):
		sc.tableColumn(name, string(before))
	case oneOf(after, ",;|") && is(before, eol):
		sc.tableColumn(name, string(after))
	case byteAt(s, name.start-1) == '\t' && oneOf(byteAt(s, name.end), "\t\r\n"):
		sc.tableColumn(name, "\t")
	}
}

// insertedColumn reports whether name is a column of an INSERT, and recognises its values.
func (sc *scanner) insertedColumn(name span) bool {
	s := sc.s
	from := max(0, name.start-2*lookBehind)
	open := strings.LastIndexByte(s[from:name.start], '(')
	length := strings.IndexByte(near(s, name.end, 2*lookBehind), ')')
	if open < 0 || length < 0 {
		return false
	}
	i := skip(s, name.end+length+1, blank|eol)
	if !startsWithAny(s[i:], "values") {
		return false
	}
	n := strings.Count(s[from+open:name.start], ",")
	for i = skip(s, i+len("values"), blank|eol); byteAt(s, i) == '('; i = skip(s, i+1, blank|eol) {
		var row []argument
		row, i = argumentList(s, i)
		if n < len(row) && row[n].isLiteral {
			sc.add(accepted(s, secret, row[n].span))
		}
		if byteAt(s, i) != ',' {
			break
		}
	}
	return true
}

// tableColumn recognises one field in each of the following lines that have as many fields as the heading.
func (sc *scanner) tableColumn(name span, separator string) {
	s := sc.s
	start := skipBack(s, name.start, visible|blank)
	heading := restOfLine(s, start)
	end := start + len(heading)
	if !is(byteAt(s, start-1), eol) || !is(byteAt(s, end), eol) || !isHeading(heading, separator) {
		return
	}
	sc.headingEnd = end
	n, separators := strings.Count(s[start:name.start], separator), strings.Count(heading, separator)
	for {
		start = skip(s, end, eol)
		row := restOfLine(s, start)
		end = start + len(row)
		if row != "" && strings.Trim(row, "-+=|: ") == "" {
			continue // a separator line
		}
		if strings.Count(row, separator) != separators {
			break
		}
		fields := strings.Split(row, separator)
		text := strings.Trim(fields[n], " \t\"'")
		at := end - len(strings.Join(fields[n:], separator)) + strings.Index(fields[n], text)
		sc.add(likelyPassword(s, span{at, at + len(text)}))
	}
	sc.tableEnd = start
}

// isHeading reports whether line is only names, and not a part of a program's list.
func isHeading(line, separator string) bool {
	if separator != "|" && (is(line[0], blank) || strings.HasSuffix(line, separator) || strings.Contains(line, separator+" ")) {
		return false
	}
	for field := range strings.SplitSeq(line, separator) {
		field = strings.Trim(field, ` "`)
		if skip(field, 0, base64URL|blank) < len(field) {
			return false
		}
	}
	return true
}
