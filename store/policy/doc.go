// Package policy reads the administrator's file of what Hearth may do on this computer.
//
// [InForce] returns the [Policy] of this process. It is read once, from [SystemFile] and from the file that
// [ExtraVariable] names. The second file can only add restrictions, and no user setting can remove one. Code calls
// [Policy.Check] before it uses a [Feature], and shows the [DeniedError] to the user.
//
// The policy fails closed: a file that is invalid or unreadable denies every feature.
package policy
