package main

import (
	"fmt"
	"math"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/quolldf/quoll/local"
)

// byteSize is a flag's value such as 500MB or 2GiB.
type byteSize int64

func (s *byteSize) Set(text string) error {
	const least = 1e6 // less is surely a size without its unit
	bytes, err := humanize.ParseBytes(text)
	if err != nil || bytes < least || bytes > math.MaxInt64 {
		return fmt.Errorf("it is not a size of at least %s, such as 500MB or 2GiB", humanize.Bytes(least))
	}
	*s = byteSize(bytes)
	return nil
}

func (s *byteSize) String() string {
	if *s == 0 {
		return ""
	}
	return humanize.Bytes(uint64(*s))
}

func (*byteSize) Type() string { return "size" }

// limitMemory gives a command the flags that set up the backend of its input.
func limitMemory(cmd *cobra.Command, in *input) {
	var limit byteSize
	cmd.Flags().Var(&limit, "memory-limit", "`SIZE` to work in, such as 500MB; more rows wait on disk (default: half of what the container or machine has)")
	dir := cmd.Flags().String("spill-dir", "", "`FOLDER` for the rows that wait on disk (default: the system's for temporary files)")
	cmd.PreRun = func(*cobra.Command, []string) {
		in.backend = local.Backend{MemoryLimit: int64(limit), SpillDir: *dir}
		if limit > 0 {
			// Below this, the collector would do little but run.
			const lowest = 32 << 20
			debug.SetMemoryLimit(min(max(int64(limit), lowest), debug.SetMemoryLimit(-1)))
		}
	}
}
