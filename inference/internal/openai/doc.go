// Package openai speaks the chat completions protocol, which llama-server and most other model servers share. It is
// written by hand because the official SDK runs hundreds of init functions, which would slow every start of the
// terminal.
//
// Servers differ in what they accept. [Client.Chat] first sends the full request. If the server refuses it, the client
// guesses from the error which option is at fault, and retries without it. After a success, the [Client] remembers
// which options to leave out. It switches to OpenAI's Responses protocol in the same way.
//
// Package wire does the HTTP work: retries, event streams and error messages.
package openai
