// Package store keeps Hearth's records in Pebble and shares them between processes.
//
// A [Store] maps keys to bytes. Most callers use a [Table], which keeps one kind of record as versioned JSON. Writes
// are [Op] values, and [Store.Batch] applies all of them or none. A record that is damaged, or that a newer Hearth
// wrote, gives an [UnreadableError] and does not hide the other records.
//
// Pebble locks its folder, so the first process to need the store owns it, and serves the others over a private socket.
// When the owner exits or is killed, the next request takes over. A request may then be repeated, which is safe because
// every Op is idempotent.
//
// Deleted values are erased from the disk shortly afterwards. A damaged or newer store is refused and left unchanged. A
// Store is safe for concurrent use, and opens nothing before its first request.
package store
