// Package embedder is an embedding server for tests that need many vectors.
// Texts are alike as far as they share words, or words of one meaning.
package embedder

import (
	"encoding/json"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"unicode"
)

const dims = 384

var synonyms = strings.NewReplacer("automobile", "car", "physician", "doctor")

// Server speaks OpenAI's protocol on loopback until the test ends.
type Server struct {
	URL string

	mu     sync.Mutex
	model  string
	before func(texts []string) (ok bool)
	texts  []string
}

// Start starts a server.
func Start(t testing.TB) *Server {
	s := &Server{}
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/v1"
	return s
}

// SetModel makes the server act as another model, with vectors of the same length.
func (s *Server) SetModel(model string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.model = model
}

// Before sets a function that sees each request first, and can refuse it.
func (s *Server) Before(check func(texts []string) (ok bool)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.before = check
}

// Take returns the texts that were embedded since the last call.
func (s *Server) Take() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts := s.texts
	s.texts = nil
	return texts
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var req struct{ Input []string }
	s.mu.Lock()
	model, before := s.model, s.before
	s.mu.Unlock()
	if json.NewDecoder(r.Body).Decode(&req) != nil || before != nil && !before(req.Input) {
		http.Error(w, `{"error": {"message": "refused by the test"}}`, http.StatusBadRequest)
		return
	}
	type item struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var reply struct {
		Data []item `json:"data"`
	}
	for i, text := range req.Input {
		vector := make([]float32, dims)
		for _, word := range strings.FieldsFunc(synonyms.Replace(strings.ToLower(text)), func(r rune) bool {
			return !unicode.IsLetter(r)
		}) {
			if len(word) > 3 || word == "car" {
				vector[crc32.ChecksumIEEE([]byte(model+word))%dims]++
			}
		}
		reply.Data = append(reply.Data, item{i, vector})
	}
	s.mu.Lock()
	s.texts = append(s.texts, req.Input...)
	s.mu.Unlock()
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the client may have been killed
}
