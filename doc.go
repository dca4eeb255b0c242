// Package quoll is pandas for Go: one DataFrame API that gives the same answers in one process, on a small cluster and on
// Apache Spark. It has no code of its own; start with packages frame, expr and opt.
//
// Packages column, backend, backend/plan, format and storage are for those who add a file format, a store or an engine.
// They follow the engine, and may change in any release.
package quoll
