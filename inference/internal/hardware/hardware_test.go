package hardware

import (
	"slices"
	"testing"
)

func TestDeviceList(t *testing.T) {
	got := parseDevices("ggml_vulkan: Found 2 Vulkan devices:\nAvailable devices:\r\n" +
		"  Vulkan0: Intel(R) UHD Graphics (TGL GT1) (11000 MiB, 9000 MiB free)\r\n" +
		"  CUDA0: NVIDIA GeForce RTX 4060 (8188 MiB, 7000 MiB free)\n" +
		"  MTL0: Apple M2 (10922 MiB, 10922 MiB free)\n  BLAS: Accelerate (0 MiB, 0 MiB free)\n")
	want := []GPU{
		{"Vulkan", "Intel(R) UHD Graphics (TGL GT1)", 11000 << 20, 9000 << 20, true},
		{"CUDA", "NVIDIA GeForce RTX 4060", 8188 << 20, 7000 << 20, false},
		{"Metal", "Apple M2", 10922 << 20, 10922 << 20, true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestContextAndOffloadFollowTheHardware(t *testing.T) {
	model := Load{Weights: 4.9e9, CachePerToken: 128 << 10} // the shape of an 8B Llama
	card := []GPU{{Memory: 12e9, Free: 11e9}}
	for name, c := range map[string]struct {
		Computer
		context int
		fit     Fit
		offload string
	}{
		"roomy":       {Computer{Memory: 32e9}, 32768, Fits, ""},
		"laptop":      {Computer{Memory: 16e9}, 16384, Fits, ""},
		"small":       {Computer{Memory: 8e9}, 8192, Tight, ""},
		"smaller":     {Computer{Memory: 7e9}, 4096, Tight, ""},
		"hopeless":    {Computer{Memory: 4e9}, 4096, TooBig, ""},
		"card":        {Computer{Memory: 8e9, GPUs: card}, 32768, Fits, "all"},
		"card in use": {Computer{Memory: 8e9, GPUs: []GPU{{Memory: 12e9, Free: 2e9}}}, 32768, Fits, "auto"},
		"shared":      {Computer{Memory: 4e9, GPUs: []GPU{{Memory: 3e9, Free: 3e9, Shared: true}}}, 4096, TooBig, "auto"},
	} {
		context := c.Context(model, 32768)
		if need := model.Need(context); context != c.context || c.Judge(need) != c.fit || c.Offload(need) != c.offload {
			t.Errorf("%s: %d tokens, %s, offload %q", name, context, c.Judge(need), c.Offload(need))
		}
	}
}

func TestIntegratedGPUBesideACardIsNotCounted(t *testing.T) {
	const integrated = "  Vulkan0: AMD Radeon(TM) Graphics (16480 MiB, 16000 MiB free)\n"
	both := Computer{GPUs: used(parseDevices(integrated + "  Vulkan1: NVIDIA GeForce GTX 1650 (4096 MiB, 3800 MiB free)\n"))}
	if len(both.GPUs) != 1 || both.Offload(6e9) != "auto" || len(used(parseDevices(integrated))) != 1 {
		t.Errorf("got %+v", both.GPUs)
	}
}

func TestCachesStayWithinWhatFits(t *testing.T) {
	recurrent := Load{Weights: 2.7e9, CacheFixed: 50 << 20, CachePerToken: 32 << 10} // the shape of Qwen3.5 4B
	plain := recurrent
	plain.CacheFixed = 0
	need := recurrent.Need(16384)
	if recurrent.Checkpoints() != 10 || need-plain.Need(16384) != 11*50<<20 {
		t.Errorf("%d checkpoints, %d bytes", recurrent.Checkpoints(), need)
	}
	for memory, want := range map[int64]int64{32e9: 1 << 30, 8e9: 4.8e9 - need, 6e9: 0} {
		if got := (Computer{Memory: memory}).PromptCache(need); got != want {
			t.Errorf("with %d bytes, the prompt cache gets %d", memory, got)
		}
	}
}
