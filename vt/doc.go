// Package vt is a terminal emulator without a window or a process: bytes in, cells out; keys in, bytes out. It does no
// I/O. xterm, as a VT420, is the reference.
//
// Write a program's output to a [Terminal], and draw the [Frame] that it returns. What the program asked for comes out
// of [Terminal.TakeReplies], to be sent back to it, and [Terminal.TakeEvents], for the window. [Terminal.EncodeKey]
// turns a key into the bytes that the program expects in its present mode.
//
// A [Point] counts lines from the first that the terminal ever showed, so selections and commands follow their text
// into the scrollback. A cell takes 8 bytes and holds no pointer. What does not fit, such as grapheme clusters and
// links, is kept in side tables.
//
// All output is untrusted. Replies to queries never repeat text that a program chose, and strings and pictures have
// size limits.
//
// A Terminal is not safe for concurrent use: its owner holds a lock around every call. A Frame never changes, so it can
// be drawn without that lock.
package vt
