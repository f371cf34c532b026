package hardware

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"hearth/inference/internal/sidecar"
)

// GPU is a device that llama-server can offload to.
type GPU struct {
	Backend, Name string
	Memory, Free  int64
	// Shared memory is part of the main memory.
	Shared bool
}

const probeWait = 20 * time.Second

// Devices asks llama-server which GPUs it would use. It returns none if the program does not answer.
func Devices(ctx context.Context, server string) []GPU {
	return used(parseDevices(output(ctx, server, "--list-devices")))
}

// used leaves out an integrated GPU beside a card, as llama.cpp does.
func used(gpus []GPU) []GPU {
	if !slices.ContainsFunc(gpus, func(gpu GPU) bool { return !gpu.Shared }) {
		return gpus
	}
	return slices.DeleteFunc(gpus, func(gpu GPU) bool { return gpu.Shared })
}

func output(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, probeWait)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.WaitDelay = sidecar.Environment(), time.Second
	text, _ := cmd.Output()
	return string(text)
}

func parseDevices(list string) (gpus []GPU) {
	line := regexp.MustCompile(`(?m)^\s*([A-Za-z]+)\d*: (.+) \((\d+) MiB, (\d+) MiB free\)`)
	// The list does not say which memory is a card's own, so that goes by name.
	card := regexp.MustCompile(`NVIDIA|GeForce|Quadro|Tesla|\bRX\b|Radeon (Pro|PRO|AI)|Instinct|Arc\S* (Pro )?[AB]\d`)
	for _, m := range line.FindAllStringSubmatch(list, -1) {
		gpu := GPU{Backend: strings.Replace(m[1], "MTL", "Metal", 1), Name: m[2], Memory: integer(m[3]) << 20, Free: integer(m[4]) << 20}
		gpu.Shared = !card.MatchString(gpu.Name)
		if gpu.Memory > 0 { // BLAS is listed too, with none
			gpus = append(gpus, gpu)
		}
	}
	return gpus
}

func integer(text string) int64 {
	n, _ := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n
}

// guessDevices is used until there is a runtime to ask.
func guessDevices(ctx context.Context, memory int64) (gpus []GPU) {
	switch Backend() {
	case "metal":
		return []GPU{{Backend: "Metal", Name: "Apple GPU", Memory: memory * 2 / 3, Shared: true}}
	case "cpu":
		return nil
	}
	for line := range strings.Lines(output(ctx, "nvidia-smi", "--query-gpu=name,memory.total", "--format=csv,noheader,nounits")) {
		if name, size, _ := strings.Cut(line, ","); integer(size) > 0 {
			gpus = append(gpus, GPU{Backend: "Vulkan", Name: name, Memory: integer(size) << 20})
		}
	}
	cards, _ := filepath.Glob("/sys/class/drm/card?/device/mem_info_vram_total")
	for _, card := range cards {
		if size, _ := os.ReadFile(card); integer(string(size)) > 4<<30 {
			gpus = append(gpus, GPU{Backend: "Vulkan", Name: "AMD GPU", Memory: integer(string(size))})
		}
	}
	return gpus
}

// Backend names the build of llama.cpp that suits this computer: cpu, vulkan or metal.
func Backend() string {
	found := func(patterns ...string) bool {
		for _, pattern := range patterns {
			if paths, _ := filepath.Glob(pattern); len(paths) > 0 {
				return true
			}
		}
		return false
	}
	switch {
	case runtime.GOOS == "darwin" && runtime.GOARCH == "arm64":
		return "metal"
	case runtime.GOOS == "windows" && found(filepath.Join(os.Getenv("SystemRoot"), "System32", "vulkan-1.dll")),
		found("/dev/dri/renderD*", "/dev/nvidia0") && found("/usr/lib*/libvulkan.so.1", "/usr/lib/*/libvulkan.so.1"):
		return "vulkan"
	}
	return "cpu"
}
