package download

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestHugeFileComesInRanges(t *testing.T) {
	defer func(usual int64) { maxWhole = usual }(maxWhole)
	maxWhole = 50
	content := strings.Repeat("weights", 8)
	var asked []string
	source := func(_ context.Context, _ File, header http.Header) (*http.Response, error) {
		asked = append(asked, header.Get("Range"))
		answer := httptest.NewRecorder()
		http.ServeContent(answer, &http.Request{Method: http.MethodGet, Header: header}, "", time.Time{}, strings.NewReader(content))
		return answer.Result(), nil
	}
	file := File{Path: "m.gguf", Size: int64(len(content)), Digest: fmt.Sprintf("%x", sha256.Sum256([]byte(content)))}
	err := All(t.Context(), source, []File{file}, t.TempDir(), func(int64) {})
	if err != nil || len(asked) != 6 || !slices.Contains(asked, "bytes=50-55") {
		t.Errorf("asked for %v: %v", asked, err)
	}
}
