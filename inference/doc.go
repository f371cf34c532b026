// Package inference holds the types that callers and model providers share. It sends nothing itself: requests go
// through package gateway.
//
// A [Request] is a list of [Message] values, each made of typed parts: [Text], [Reasoning], [ToolCall] and
// [ToolResult]. While the model answers, the caller receives a stream of [Event] values, and at the end the whole
// [Reply]. [ErrOffline], [ErrNoTools] and [OverflowError] are errors that a caller can act on.
package inference
