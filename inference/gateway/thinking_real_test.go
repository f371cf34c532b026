package gateway_test

import (
	"testing"

	"hearth/inference"
	"hearth/inference/profile"
	"hearth/internal/testkit/realmodel"
)

// The template opens a thought, which the test model has never learnt to close.
func TestRealServerEndsAnEndlessThought(t *testing.T) {
	url := realmodel.Serve(t, "--jinja", "--chat-template-file", "testdata/thinks.jinja")
	r := newVendorRig(t, profile.Profile{Provider: profile.OpenAI, Model: "m", URL: url})
	reply := r.chat(inference.Request{MaxTokens: 24, Temperature: new(0.0), Messages: []inference.Message{user(inference.Text("Why?"))}})
	if reply.Reasoning == "" || reply.Text == "" {
		t.Errorf("got %+v", reply)
	}
}
