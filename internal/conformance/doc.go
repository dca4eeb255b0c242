// Package conformance has only tests. Each case is a pandas expression beside its Go twin, and runs on every backend.
// What pandas answers is recorded in testdata by record.py, so that the tests need no Python.
package conformance
