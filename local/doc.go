// Package local runs plans in this process, on all cores. It is where a frame lives unless it is moved.
//
// Rows pass in batches of a few thousand through fused row-by-row steps, into state
// that belongs to one goroutine. Small inputs start no goroutine.
// A plan that is too large for the memory limit is cut into pieces that fit, which wait on disk where they must.
//
// # How it works
//
// Project, Filter and RowNumber over a table or scan are one pipeline. Conditions make bitmaps, and kept values are written once, to
// their final place. Under a sort with a limit, each goroutine keeps only the rows that beat its worst leader so far.
//
// In a join one side is indexed and the other streams past it. The keys of the side that ran first are pushed into the other: below
// its aggregations and joins, and into the choice of Parquet row groups.
//
// Over the memory limit a step gives a series of small plans instead of a table, and the engine runs each as usual. Sorts, buckets
// and stored rows are scans of files, so hard cases are again plans. A join or explosion that proves too large gives up before its
// first row, and starts again in pieces.
package local
