// Package shell starts bash, zsh, fish and PowerShell with Hearth's integration, without touching the user's files, and
// checks the messages that the integration sends.
//
// [Integrate] rewrites the command line of a local shell, and [StagingScript] prepares a shell on a host. The
// integration prints its messages to the terminal. A [Channel] accepts only those with the shell's secret token and a
// rising count, so that other output cannot fake or replay one.
//
// For a shell without the integration, an [Exchange] asks for its folder and variables through a typed line, and
// [PromptBefore] and its neighbours recognise a prompt by its text.
package shell
