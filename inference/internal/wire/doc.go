// Package wire is what the HTTP providers share: sending with retries, reading event streams, and errors that name the
// next step.
//
// An [Endpoint] is one server. A provider wraps each streamed request in [Endpoint.Watch], which times out a silent
// server. Inside, it calls [Endpoint.Post] and passes the body to [Endpoint.Read]. An HTTP error becomes a
// [StatusError].
//
// Redirects are never followed, because the prompt was masked, or left unmasked, for one address. A reply is limited to
// [MaxReply] bytes.
package wire
