// Package restricted puts a test under a policy.
package restricted

import (
	"testing"

	"hearth/store/policy"
)

// By applies text as a policy until the test ends; call it before the core is opened. A policy is the whole process's,
// so the test cannot be parallel.
func By(t *testing.T, text string) {
	t.Helper()
	t.Setenv(policy.ExtraVariable, "") // makes the testing package refuse t.Parallel
	t.Cleanup(policy.Narrow(policy.Parse(text)))
}
