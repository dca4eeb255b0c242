package parquet

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
)

// spread moves the values that were put where place said to the batch's present rows.
func spread(batch *column.Column, dense []byte, width int) {
	switch {
	case batch.Valid == nil:
	case width == 1:
		simd.Expand(batch.Data, dense, batch.Valid)
	case width == 2:
		simd.Expand(mem.Cast[uint16](batch.Data), mem.Cast[uint16](dense), batch.Valid)
	case width == 4:
		simd.Expand(mem.Cast[uint32](batch.Data), mem.Cast[uint32](dense), batch.Valid)
	case width == 8:
		simd.Expand(mem.Cast[uint64](batch.Data), mem.Cast[uint64](dense), batch.Valid)
	default:
		simd.Expand(mem.Cast[[2]uint64](batch.Data), mem.Cast[[2]uint64](dense), batch.Valid)
	}
}

func lookUp(dst, entries []byte, codes []uint32, width int) error {
	var ok bool
	switch width {
	case 1:
		ok = simd.LookUp(dst, entries, codes)
	case 2:
		ok = simd.LookUp(mem.Cast[uint16](dst), mem.Cast[uint16](entries), codes)
	case 4:
		ok = simd.LookUp(mem.Cast[uint32](dst), mem.Cast[uint32](entries), codes)
	case 8:
		ok = simd.LookUp(mem.Cast[uint64](dst), mem.Cast[uint64](entries), codes)
	default:
		ok = simd.LookUp(mem.Cast[[2]uint64](dst), mem.Cast[[2]uint64](entries), codes)
	}
	if !ok {
		return errCode
	}
	return nil
}
