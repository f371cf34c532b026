package hub

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestRateLimitNamesItsWait(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("RateLimit", `"api";r=0;t=55`)
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	client, err := New(server.Client().Transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := client.Repository(t.Context(), "a/b"); err == nil || !strings.Contains(err.Error(), "wait 55 s") {
		t.Errorf("got %v", err)
	}
}
