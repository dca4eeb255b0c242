// Package quoll is pandas for Go: one DataFrame API that gives the same answers in one
// process and on a small cluster. It has no code of its own; start with packages frame and expr.
package quoll
