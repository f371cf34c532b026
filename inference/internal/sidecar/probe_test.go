package sidecar_test

import (
	"strings"
	"testing"

	"hearth/inference/internal/sidecar"
	"hearth/internal/testkit/realmodel"
)

func TestRealServerNamesItsCPUFeatures(t *testing.T) {
	if features := sidecar.CPUFeatures(t.Context(), realmodel.Server(t)); len(features) == 0 {
		t.Error("it named none")
	}
}

func TestStartAdvice(t *testing.T) {
	for _, c := range []struct {
		status       uint32
		output, want string
	}{
		{0xc0000135, "", "Visual C++"},
		{0xc0000005, "", "Visual C++"},
		{1, "./llama-server: /lib/libc.so.6: version `GLIBC_2.38' not found (required by libggml.so)", "Linux, with GLIBC_2.38"},
		{127, "llama-server: error while loading shared libraries: libgomp.so.1: cannot open shared object file", "has libgomp.so.1"},
	} {
		if got := sidecar.StartAdvice(int(c.status), c.output); !strings.Contains(got, c.want) {
			t.Errorf("%x %s: got %q", c.status, c.output, got)
		}
	}
	if got := sidecar.StartAdvice(1, "failed to load model"); got != "" {
		t.Errorf("got %q", got)
	}
}
