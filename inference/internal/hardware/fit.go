package hardware

// Load is the memory that a model needs, in bytes.
type Load struct{ Weights, CacheFixed, CachePerToken int64 }

// Need returns the memory taken with a context of that many tokens.
func (l Load) Need(context int) int64 {
	const buffers = 200e6 // for computing; they also grow with the model
	return l.Weights + l.Weights/20 + buffers + l.CacheFixed*int64(1+l.Checkpoints()) + l.CachePerToken*int64(context)
}

// Checkpoints returns how many copies of the fixed cache llama-server may keep. A recurrent state or a sliding window cannot
// be rewound, so without copies any change to a prompt has all of it read again.
func (l Load) Checkpoints() int {
	const room, least, most = 512 << 20, 2, 32
	if l.CacheFixed <= 0 {
		return 0
	}
	return int(min(max(room/l.CacheFixed, least), most))
}

// PromptCache returns the memory that llama-server may fill with earlier prompts. It gets only what a model that fits leaves over.
func (c Computer) PromptCache(need int64) int64 {
	const most = 1 << 30
	onCPU := max(need-c.cards(), 0)
	return min(max(c.Memory*6/10-onCPU, 0), most)
}

// Fit says how well a model fits a computer's memory.
type Fit string

// A tight model runs, but leaves little for other programs.
const (
	Fits   Fit = "fits"
	Tight  Fit = "tight"
	TooBig Fit = "too big"
)

// Room is the most that models can take together.
func (c Computer) Room() int64 { return c.Memory*85/100 + c.cards() }

func (c Computer) cards() (size int64) {
	for _, gpu := range c.GPUs {
		if !gpu.Shared {
			size += gpu.Memory * 9 / 10
		}
	}
	return size
}

// Judge says how well need bytes fit. If the computer's memory is unknown, nothing is refused.
func (c Computer) Judge(need int64) Fit {
	switch {
	case need <= c.Memory*6/10+c.cards():
		return Fits
	case need <= c.Room() || c.Memory == 0:
		return Tight
	}
	return TooBig
}

// Fast reports whether a GPU that is faster than the CPU holds need whole.
func (c Computer) Fast(need int64) bool {
	return need <= c.cards() || len(c.GPUs) > 0 && c.GPUs[0].Backend == "Metal" && need <= c.GPUs[0].Memory
}

// Context halves limit until the model fits. It goes below the size that the agent needs to work well only if the model
// would otherwise not run at all.
func (c Computer) Context(l Load, limit int) int {
	const useful, least = 8192, 4096
	size := limit
	for l.CachePerToken > 0 && size/2 >= least {
		if fit := c.Judge(l.Need(size)); fit == Fits || fit == Tight && size/2 < useful {
			break
		}
		size /= 2
	}
	return size
}

// Offload says how many layers llama-server is expected to put on the GPU: all where they fit into the memory that is
// free now, and else auto, for as many as it finds room for.
func (c Computer) Offload(need int64) string {
	var free int64
	for _, gpu := range c.GPUs {
		free += gpu.Free * 9 / 10
	}
	switch {
	case len(c.GPUs) == 0:
		return ""
	case need <= free:
		return "all"
	}
	return "auto"
}
