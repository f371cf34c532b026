// Package setup gets local models and their runtime onto this computer, by download or from a file, tests them, and
// gives them profiles and roles. The window and the command line both use it, through an [Installer].
//
// The setup assistant has three steps. [Installer.Survey] inspects the computer and lists each [Candidate], without the
// network. [Installer.Review] turns the user's [Picks] into an exact [Plan]. [Installer.Install] carries it out.
//
// For a single model, [Installer.Browse] and [Installer.Pull] download from the Hugging Face Hub, and
// [Installer.Import] adds a file that is on disk. A cancelled download can be resumed, and a model is recorded only
// once all its files are verified. Hearth deletes only the model files that it downloaded itself.
package setup
