// Package gateway is the only way to every model. Providers are internal to inference, so no caller can bypass masking,
// offline mode or the ledger.
//
// [Gateway.Chat] takes a request through these steps:
//   - It checks the policy, chooses the profile, and checks the size of the input.
//   - It checks offline mode and the quota, and reads the key.
//   - It masks the request and records it in the ledger, unless the model is local or its server is trusted.
//   - It streams the reply, with reasoning separated from the answer, and counts the tokens.
//   - If a local or trusted profile fails and has a fallback, it repeats the steps for that profile.
//
// A local model runs in a sidecar process, which starts with the first request and is shared between Hearth processes.
// [Gateway.Embed] and [Gateway.SearchWeb] also mask what they send. [Gateway.Transport] carries other traffic, such as
// downloads.
//
// A [Gateway] is safe for concurrent use. Going offline also cancels the requests in flight that leave this computer.
package gateway
