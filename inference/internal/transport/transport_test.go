package transport

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestNoProxyForThisComputer(t *testing.T) {
	t.Setenv("HTTP_PROXY", "http://proxy.invalid:3128")
	t.Setenv("NO_PROXY", "other.invalid")
	for host, proxied := range map[string]bool{
		"localhost":     false,
		"LocalHost":     false,
		"127.0.0.2":     false,
		"[::1]":         false,
		"cloud.invalid": true,
	} {
		via, err := network().Proxy(httptest.NewRequest(http.MethodGet, "http://"+host+":1234/v1", nil))
		if err != nil || (via != nil) != proxied {
			t.Errorf("%s goes through %v, %v", host, via, err)
		}
	}
}
