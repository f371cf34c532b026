// Package profile records where requests can go: profiles, and the model files that local profiles run.
//
// A [Profile] names a [Provider] and a model, with its [Tuning] and [Limits]. It never holds a key, only the name of an
// environment variable or a mark that the key is in the vault. [Profile.Masked] decides whether secrets are kept from
// it.
//
// The [Registry] stores profiles, [Model] files, [Roles] and [Spending], and is safe for concurrent use.
// [Registry.Choose] picks the profile for a request.
//
// Removing or damaging a local profile must not silently send its requests to a cloud. They fail instead, until the
// user chooses another profile. See [Vacant].
package profile
