package gguf

import (
	"cmp"
	"slices"
	"strings"
)

// Info holds the metadata of a model file that Hearth uses.
type Info struct {
	Size                                      int64
	Architecture, Name, Licence, Quantisation string
	// ContextSize is the longest context that the model was trained for, or zero.
	ContextSize int
	// The context cache takes CacheFixed bytes, and CachePerToken for each token.
	CacheFixed, CachePerToken int64
	// Embedding models turn text into vectors and cannot chat. Pooled says that
	// the file names the way to make one vector of a text's tokens.
	Embedding, Pooled bool
	// Parameters counts the weights, and TemplateHasTools says that the chat template writes tools and their calls.
	// Peek gives neither.
	Parameters       int64
	TemplateHasTools bool
}

// metadata holds a scalar as a list of one, since many keys may also have a value for each layer.
type metadata struct {
	texts            map[string]string
	numbers          map[string][]uint64
	templateHasTools bool
}

const (
	maxLayers = 1024
	maxKept   = 4096
)

func (r *reader) metadata(stopEarly bool) metadata {
	m := metadata{texts: map[string]string{}, numbers: map[string][]uint64{}}
	for pairs := r.count(); pairs > 0 && r.err == nil; pairs-- {
		key, kind := r.text(), r.uint(4)
		if stopEarly && strings.HasPrefix(key, "tokenizer.") && m.at("block_count", 0) > 0 {
			break
		}
		switch {
		case kind == typeString && (key == "tokenizer.chat_template" || key == "tokenizer.chat_template.tool_use"):
			m.templateHasTools = r.templateHasTools() || m.templateHasTools
		case strings.HasPrefix(key, "tokenizer.") || len(m.numbers) > maxKept:
			r.skipValue(kind, 0)
		case kind == typeString && slices.Contains([]string{"general.architecture", "general.name", "general.license"}, key):
			m.texts[key] = r.text()
		default:
			m.numbers[key] = r.numbers(kind)
		}
	}
	return m
}

// templateHasTools reads a chat template. One that is too long to look at counts as having tools, and llama-server decides.
func (r *reader) templateHasTools() bool {
	length := r.uint(8)
	if length > maxText {
		r.skip(length)
		return true
	}
	template := string(r.bytes(length))
	return strings.Contains(template, "tools") && strings.Contains(template, "tool_calls")
}

// numbers reads a scalar or a short array of them, and skips anything else.
func (r *reader) numbers(kind uint64) (values []uint64) {
	count := uint64(1)
	if kind == typeArray {
		kind, count = r.uint(4), r.count()
	}
	keep := count <= maxLayers && kind < uint64(len(scalarSizes)) && scalarSizes[kind] > 0
	for ; count > 0 && r.err == nil; count-- {
		if keep {
			values = append(values, r.uint(scalarSizes[kind]))
		} else {
			r.skipValue(kind, 1)
		}
	}
	return values
}

func (m metadata) number(key string, otherwise uint64) uint64 {
	if values := m.numbers[key]; len(values) > 0 {
		return values[0]
	}
	return otherwise
}

func (m metadata) own(key string) []uint64 {
	return m.numbers[m.texts["general.architecture"]+"."+key]
}

// at returns a layer's value of one of the architecture's keys, bounded so that no product overflows.
func (m metadata) at(key string, layer int) int64 {
	values := m.own(key)
	if len(values) == 0 {
		return 0
	}
	return int64(min(values[min(layer, len(values)-1)], 1<<24))
}

func (m metadata) info() Info {
	info := Info{
		Architecture: m.texts["general.architecture"], Name: m.texts["general.name"], Licence: m.texts["general.license"],
		Quantisation: fileTypes[m.number("general.file_type", 1<<32)],
		ContextSize:  int(m.at("context_length", 0)), Pooled: m.at("pooling_type", 0) > 0,
		TemplateHasTools: m.templateHasTools,
	}
	encoder := strings.Contains(info.Architecture, "bert") || slices.Equal(m.own("attention.causal"), []uint64{0})
	info.Embedding = info.Pooled || encoder || strings.Contains(strings.ToLower(info.Name), "embed")
	if !encoder {
		info.CacheFixed, info.CachePerToken = m.cache()
	}
	return info
}

// cache adds up the 16-bit keys and values that each layer keeps.
func (m metadata) cache() (fixed, perToken int64) {
	const batch = 512 // a sliding window holds that many tokens more
	for layer := range int(min(m.at("block_count", 0), maxLayers)) {
		heads := m.at("attention.head_count", layer)
		every := m.at("full_attention_interval", 0)
		noKeys := m.own("attention.head_count_kv") != nil && m.at("attention.head_count_kv", layer) == 0
		if heads == 0 || noKeys || every > 0 && int64(layer+1)%every != 0 {
			fixed += m.recurrentState()
			continue
		}
		width := m.at("embedding_length", 0) / heads
		if m.own("attention.head_count_kv") != nil {
			heads = m.at("attention.head_count_kv", layer)
		}
		size := heads * (cmp.Or(m.at("attention.key_length", 0), width) + cmp.Or(m.at("attention.value_length", 0), width))
		if rank := m.at("attention.kv_lora_rank", 0); rank > 0 {
			size = rank + m.at("rope.dimension_count", 0)
		}
		size = 2 * min(size, 1<<20)
		if window := m.at("attention.sliding_window", 0); window > 0 && m.slides(layer) {
			fixed += size * (window + batch)
		} else {
			perToken += size
		}
	}
	return fixed, perToken
}

// recurrentState is the size of one recurrent layer's state and convolution, which are 32-bit numbers.
func (m metadata) recurrentState() int64 {
	inner := m.at("ssm.inner_size", 0)
	state := min(m.at("ssm.state_size", 0), 1<<12)
	convolution := max(m.at("ssm.conv_kernel", 0)-1, 0) * (inner + 2*min(m.at("ssm.group_count", 0), 1<<12)*state)
	return 4 * min(state*inner+convolution, 1<<28)
}

// slides reports whether a layer sees only a window. Where neither the file nor
// the architecture tells, it counts as a full layer, which errs on the safe side.
func (m metadata) slides(layer int) bool {
	const key = "attention.sliding_window_pattern"
	if len(m.own(key)) > 1 {
		return m.at(key, layer) != 0
	}
	byArchitecture := map[string]int64{"gemma2": 2, "gpt-oss": 2, "cohere2": 4, "gemma3": 6}
	every := cmp.Or(m.at(key, 0), byArchitecture[m.texts["general.architecture"]], 1)
	return int64(layer+1)%every != 0
}

// fileTypes names the usual values of general.file_type.
var fileTypes = map[uint64]string{
	0: "F32", 1: "F16", 2: "Q4_0", 3: "Q4_1", 7: "Q8_0", 8: "Q5_0", 9: "Q5_1", 10: "Q2_K", 11: "Q3_K_S", 12: "Q3_K_M", 13: "Q3_K_L",
	14: "Q4_K_S", 15: "Q4_K_M", 16: "Q5_K_S", 17: "Q5_K_M", 18: "Q6_K", 25: "IQ4_NL", 30: "IQ4_XS", 32: "BF16", 38: "MXFP4",
}
