// Package randomtest runs seeded random programs on every backend and on a naive
// reference that shares no code with the engine. It holds only tests.
package randomtest
