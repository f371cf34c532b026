package mcp

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hearth/inference/internal/transport"
)

// overHTTP returns the transport for a URL: the older protocol of server-sent events if it ends in /sse, and else
// streamable HTTP.
func (r *Registry) overHTTP(c *connection, s Server, headers []Variable) (sdk.Transport, error) {
	address, err := url.Parse(s.URL)
	if err != nil {
		return nil, err
	}
	via := r.gateway.ToolTransport()
	if s.Trusted {
		via = transport.Network()
	}
	client := &http.Client{Transport: serverTransport{via: via, origin: address, headers: headers, connection: c}}
	if strings.HasSuffix(strings.TrimRight(address.Path, "/"), "/sse") {
		return &sdk.SSEClientTransport{Endpoint: s.URL, HTTPClient: client}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: s.URL, HTTPClient: client, DisableStandaloneSSE: true, MaxRetries: 2}, nil
}

// serverTransport adds a server's headers, and lets no request go anywhere else.
type serverTransport struct {
	via        http.RoundTripper
	origin     *url.URL
	headers    []Variable
	connection *connection
}

func (t serverTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.URL.Scheme != t.origin.Scheme || !strings.EqualFold(request.URL.Host, t.origin.Host) {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, t.fail(errors.New("it points to another address; give that as its URL if you trust it"))
	}
	request = request.Clone(request.Context())
	for _, header := range t.headers {
		request.Header.Set(header.Name, header.Value)
	}
	response, err := t.via.RoundTrip(request)
	switch {
	case err != nil && request.Context().Err() == nil:
		return nil, t.fail(err)
	case err != nil:
		return nil, err
	case response.StatusCode == http.StatusUnauthorized:
		response.Body.Close()
		return nil, t.fail(fmt.Errorf("it answered %d Unauthorized; give it a valid key in a secret header", response.StatusCode))
	}
	response.Body = meteredReader{response.Body, t.connection}
	return response, nil
}

// fail ends the connection, so that the user is shown err and not the SDK's wording of it.
func (t serverTransport) fail(err error) error {
	t.connection.end(err)
	return err
}
