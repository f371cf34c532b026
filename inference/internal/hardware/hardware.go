// Package hardware learns what this computer has, and judges what model fits it.
package hardware

import (
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
	"golang.org/x/sys/cpu"
)

// Computer describes the hardware that matters to a model. Sizes are in bytes, and zero if unknown.
type Computer struct {
	Memory, Disk int64
	Cores        int
	// Vector is the widest set of vector instructions, such as AVX2.
	Vector string
	GPUs   []GPU
}

// Probe looks at the computer, and at the disk that holds dir. server, if not
// empty, is the llama-server to ask for its devices.
func Probe(ctx context.Context, server, dir string) Computer {
	c := Computer{Memory: Memory(), Disk: Free(dir), Cores: runtime.NumCPU()}
	switch {
	case cpu.X86.HasAVX512F:
		c.Vector = "AVX-512"
	case cpu.X86.HasAVX2:
		c.Vector = "AVX2"
	case cpu.X86.HasAVX:
		c.Vector = "AVX"
	case runtime.GOARCH == "arm64":
		c.Vector = "NEON"
	}
	if server != "" {
		c.GPUs = Devices(ctx, server)
	} else {
		c.GPUs = guessDevices(ctx, c.Memory)
	}
	return c
}

// UnusedVectors names the vector instructions that this CPU has and that are not among a runtime's features, if any.
// The step from AVX2 to AVX-512 is too small to count.
func UnusedVectors(features []string) string {
	var wanted string
	switch {
	case cpu.X86.HasAVX2:
		wanted = "AVX2"
	case cpu.X86.HasAVX:
		wanted = "AVX"
	case runtime.GOARCH == "arm64":
		wanted = "NEON"
	}
	if len(features) == 0 || slices.Contains(features, wanted) {
		return ""
	}
	return wanted
}

// Memory returns the size of the main memory.
func Memory() int64 {
	memory, err := mem.VirtualMemory()
	if err != nil {
		return 0
	}
	return int64(memory.Total)
}

// Free returns the free space on the disk where dir is, or will be.
func Free(dir string) int64 {
	for {
		if usage, err := disk.Usage(dir); err == nil {
			return int64(usage.Free)
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return 0
		}
		dir = parent
	}
}

// String leaves out the main memory, which is shown beside what uses it.
func (c Computer) String() string {
	facts := []string{english.Plural(c.Cores, "core", "")}
	if c.Vector != "" {
		facts = append(facts, c.Vector)
	}
	for _, gpu := range c.GPUs {
		facts = append(facts, fmt.Sprintf("%s (%s, %s)", gpu.Name, gpu.Backend, Bytes(gpu.Memory)))
	}
	if len(c.GPUs) == 0 {
		facts = append(facts, "no GPU")
	}
	return strings.Join(append(facts, Bytes(c.Disk)+" free on disk"), " · ")
}

// Bytes writes a size for people.
func Bytes(n int64) string { return humanize.Bytes(uint64(max(n, 0))) }
