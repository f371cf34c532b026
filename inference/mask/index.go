package mask

import "slices"

const (
	// minKnown is the length of the shortest value that an index holds.
	minKnown = 6
	// maxKnown is the longest. A longer one is held in parts.
	maxKnown = 512
	// maxValues bounds an index to about 20 MB. That is some thousands of secrets, with their forms and pieces.
	maxValues = 200_000
	// maxLengths bounds the work at one place of a text.
	maxLengths = 32

	filterBits = 17
)

// reach says where a known value is masked.
type reach uint8

const (
	nowhere reach = iota
	asWord
	anywhere
)

// index finds many values in one pass. The search reads four bytes at every third place, so it meets each value at its
// first, second or third byte. A filter rejects most places.
type index struct {
	values  map[string]reach
	lengths map[string][]int // of the values that start with these minKnown bytes
	filter  *[1 << filterBits / 64]uint64
}

func filterBit(s string, i int) uint32 {
	s = s[i : i+4]
	word := uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
	return word * 0x9E3779B1 >> (32 - filterBits)
}

func (x *index) full() bool { return len(x.values) >= maxValues }

func (x *index) has(value string) bool { return x.values[value] != nowhere }

func (x *index) add(value string, where reach) {
	for len(value) > maxKnown {
		x.add(value[:maxKnown], anywhere)
		value = value[maxKnown-minKnown:] // the parts overlap, and so become one match
	}
	if len(value) < minKnown || x.values[value] >= where {
		return
	}
	if x.values == nil {
		x.values = map[string]reach{}
		x.lengths = map[string][]int{}
		x.filter = new([1 << filterBits / 64]uint64)
	}
	start := value[:minKnown]
	if lengths := x.lengths[start]; !slices.Contains(lengths, len(value)) {
		if len(lengths) == maxLengths {
			return
		}
		x.lengths[start] = append(lengths, len(value))
	}
	x.values[value] = where
	for i := range 3 {
		bit := filterBit(value, i)
		x.filter[bit/64] |= 1 << (bit % 64)
	}
}

func (x *index) appendMatches(spans []span, s string) []span {
	filter := x.filter
	if filter == nil {
		return spans
	}
	first := len(spans)
	for i := 0; i+4 <= len(s); i += 3 {
		if bit := filterBit(s, i); filter[bit/64]&(1<<(bit%64)) == 0 {
			continue
		}
		for start := max(0, i-2); start <= i && start+minKnown <= len(s); start++ {
			hit := x.longestAt(s, start)
			switch last := len(spans) - 1; {
			case !hit.found():
			case last >= first && hit.start < spans[last].end:
				spans[last].end = max(spans[last].end, hit.end)
			default:
				spans = append(spans, hit)
			}
		}
	}
	return spans
}

func (x *index) longestAt(s string, start int) (longest span) {
	for _, length := range x.lengths[s[start:start+minKnown]] {
		hit := span{start, start + length}
		if hit.end > len(s) || hit.end <= longest.end {
			continue
		}
		if where := x.values[s[start:hit.end]]; where == anywhere || where == asWord && hit.isWord(s) {
			longest = hit
		}
	}
	return longest
}
