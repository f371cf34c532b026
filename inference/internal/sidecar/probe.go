package sidecar

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// CPUFeatures returns the instructions that a llama-server uses on this computer, such as AVX2, or nil if it does not say.
// It logs them only on its way to load a model, so it is started on a file that does not exist.
func CPUFeatures(ctx context.Context, program string) (features []string) {
	dir, err := os.MkdirTemp("", "hearth-probe-")
	if err != nil {
		return nil
	}
	defer os.RemoveAll(dir)
	address, err := new(server).reserve(Spec{Dir: dir})
	if err != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 20*time.Second)
	defer cancel()
	args := append([]string{"--verbose", "--offline", "--model", filepath.Join(dir, "none.gguf")}, address...)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(Environment(), "LLAMA_API_KEY="+rand.Text())
	cmd.WaitDelay = time.Second
	log, _ := cmd.CombinedOutput() // it fails, as there is no model
	for line := range strings.Lines(string(log)) {
		if _, info, found := strings.Cut(line, "system_info:"); found {
			for _, match := range regexp.MustCompile(`(\w+) = 1 \|`).FindAllStringSubmatch(info, -1) {
				features = append(features, match[1])
			}
			return features
		}
	}
	return nil
}

// The statuses with which Windows ends a program, which then prints nothing.
const (
	missingDLL         = 0xc0000135
	missingEntryPoint  = 0xc0000139
	accessViolation    = 0xc0000005
	illegalInstruction = 0xc000001d
)

// StartAdvice returns the next step for a llama-server that ended at its start, or nothing if the cause is not known.
func StartAdvice(exitCode int, output string) string {
	const ownBuild = "install llama.cpp from your package manager or build it, and name its llama-server in models.llama_server"
	switch uint32(exitCode) {
	case missingDLL, missingEntryPoint, accessViolation:
		return "install or update Microsoft's Visual C++ runtime, with `winget install Microsoft.VCRedist.2015+.x64` (or .arm64)"
	case illegalInstruction:
		return "it uses instructions that this CPU lacks, so " + ownBuild
	}
	if match := regexp.MustCompile("version [`']((?:GLIBC|GLIBCXX|CXXABI)_[\\d.]+)' not found").FindStringSubmatch(output); match != nil {
		return "it needs a newer Linux, with " + match[1] + ", so " + ownBuild
	}
	if match := regexp.MustCompile(`error while loading shared libraries: ([\w.+-]+)`).FindStringSubmatch(output); match != nil {
		return "install your distribution's package that has " + match[1]
	}
	return ""
}
