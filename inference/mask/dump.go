package mask

import (
	"encoding/hex"
	"sort"
	"strconv"
	"strings"
)

// dump is the output of xxd, hexdump -C, od -c or od -t x1.
type dump struct {
	data []byte
	rows []dumpRow
}

type dumpRow struct {
	text span // the row after its offset
	end  int  // of its bytes in the dump's data
}

// appendDumps appends the rows of each dump in s that hold a part of a secret.
func (m *Masker) appendDumps(spans []span, s string) []span {
	for i := 0; i < len(s); {
		next := strings.Index(s[i:], "000") // an offset starts so, up to 1 MiB
		if next < 0 {
			break
		}
		var d dump
		i += next
		if is(byteAt(s, i-1), eol) {
			d = readDump(s, i)
		}
		if len(d.rows) == 0 {
			i = skip(s, i, visible|blank)
			continue
		}
		i = d.rows[len(d.rows)-1].text.end

		plain, cuts := plainText(string(d.data))
		for _, hit := range m.byValue(find(plain), plain) {
			start, end := cuts.original(hit.start), cuts.original(hit.end-1)+1
			n := sort.Search(len(d.rows), func(n int) bool { return d.rows[n].end > start })
			for ; n < len(d.rows); n++ {
				spans = append(spans, d.rows[n].text)
				if d.rows[n].end >= end {
					break
				}
			}
		}
	}
	return spans
}

// readDump reads the rows from the line at i on.
func readDump(s string, i int) (d dump) {
	for {
		offsetEnd := skip(s, i, alnum)
		if length := offsetEnd - i; length < 6 || length > 8 || !isHex(s[i:offsetEnd]) {
			return d
		}
		if byteAt(s, offsetEnd) == ':' {
			offsetEnd++
		}
		end := skip(s, offsetEnd, visible|blank)
		data := hexRow(s[offsetEnd:end])
		if len(data) == 0 {
			data = characterRow(s[offsetEnd:end])
		}
		if len(data) == 0 {
			return d
		}
		d.data = append(d.data, data...)
		d.rows = append(d.rows, dumpRow{span{skip(s, offsetEnd, blank), end}, len(d.data)})
		i = skip(s, end, eol)
	}
}

// hexRow decodes groups of hex digits, up to the column that shows them as text.
func hexRow(row string) (data []byte) {
	row, _, _ = strings.Cut(row, "|")
	row, _, _ = strings.Cut(row, ">")
	if !strings.HasPrefix(row, "  ") { // only hexdump has wider gaps between its groups
		row, _, _ = strings.Cut(row, "  ")
	}
	for group := range strings.FieldsSeq(row) {
		decoded, err := hex.DecodeString(group)
		if err != nil {
			return nil
		}
		data = append(data, decoded...)
	}
	return data
}

// characterRow decodes the cells of od -c, which are four columns wide.
func characterRow(row string) (data []byte) {
	const width = 4
	for ; len(row) >= width && row[0] == ' '; row = row[width:] {
		cell := strings.TrimLeft(row[:width], " ")
		if len(cell) <= 1 {
			data = append(data, row[width-1])
			continue
		}
		if cell == `\0` {
			cell = "000"
		}
		c, _, _, err := strconv.UnquoteChar(`\`+strings.TrimPrefix(cell, `\`), 0)
		if err != nil {
			return nil
		}
		data = append(data, byte(c))
	}
	return data
}
