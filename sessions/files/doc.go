// Package files puts the files of this computer and of an SSH host behind one interface, and copies and deletes whole
// trees through it.
//
// [Local] and [Remote] return an [FS]. [Browse] lists a folder for display. [Copy.Run] and [Delete] first scan the
// trees, and then work on many files concurrently. They report progress through a [Meter]. A problem with one file goes
// into the [Result], and does not stop the others.
//
// A copy writes each file through package replace. With [Copy.Reconnect], it survives a lost link: it keeps the part of
// a file that a checksum shows to be correct, and sends the rest.
//
// Paths are separated by slashes on every system. The text of every error is safe to show, and names the next step.
package files
