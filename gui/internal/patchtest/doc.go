// Package patchtest tests the patches in third_party/gio in a real window. Its
// tests need the build tag "patched".
package patchtest
