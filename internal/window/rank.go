package window

import (
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/vec"
)

// rank returns each row's place in its partition.
func (j *job) rank() (out column.Column, err error) {
	var sets presence
	if j.Func.readsPeers() {
		if err = j.findPeers(); j.Func.Kind == DenseRank {
			sets = presenceOf(j.newPeers)
		} else {
			j.frame = Frame{Start: Bound{Unit: ByPeers}, End: Bound{Unit: ByPeers}}
		}
	}
	if err != nil {
		return out, err
	}
	words := mem.Make[int64](j.n)
	if j.Func.Kind == DenseRank {
		j.carried.Count += int64(sets.upTo(int32(j.n-1))) + int64(simd.Bit(j.newPeers.Get(j.n-1)))
	}
	err = j.inPieces(func(from, to int) {
		a := mem.NewArena()
		defer a.Free()
		starts, ends := mem.Take[int32](a, to-from), mem.Take[int32](a, to-from)
		if j.frame.has(ByPeers) {
			peerEdges(starts, j.newPeers, from, false)
			peerEdges(ends, j.newPeers, from, true)
		}
		j.eachPartition(from, to, func(start, end, lo, hi int) {
			p := places{start: int64(start), end: int64(end), first: int64(lo), starts: starts[lo-from : hi-from], ends: ends[lo-from : hi-from]}
			if share := j.Share; share.Rows > 0 {
				p.start, p.end = -share.First, share.Rows-share.First
			}
			if j.Func.Kind == DenseRank {
				before := int64(sets.upTo(int32(start))) - j.Share.Carry.Count
				for at := lo; at < hi; at++ {
					words[at] = int64(sets.upTo(int32(at+1))) - before
				}
			} else {
				p.set(words[lo:hi], j.Func)
			}
		})
		if j.Func.Float && !j.Func.isFraction() {
			floats := mem.Cast[float64](words)
			for at := from; at < to; at++ {
				floats[at] = float64(words[at])
			}
		}
	})
	if out = column.Of(j.Result.Type, words, nil); j.Func.KeepMissing {
		out.Valid = j.args[0].Valid
		vec.ZeroMissing(&out)
	}
	if out.Type == dtype.Int64 && j.Func.Kind > RowsLeft {
		out.Bounds = column.Bounds{Max: max(int64(j.n), j.Share.Rows), Known: true}
	}
	return out, err
}

// places is the positions from first of a partition from start to end, with where their peers start and end.
type places struct {
	start, end, first int64
	starts, ends      []int32
}

func (p places) set(out []int64, f Func) {
	floats, rows := mem.Cast[float64](out), p.end-p.start
	switch f.Kind {
	case RowNumber:
		mem.Iota(out, p.first-p.start+f.N)
	case RowsLeft:
		for i := range out {
			out[i] = p.end - 1 - p.first - int64(i) + f.N
		}
	case Rank:
		for i, at := range p.starts {
			out[i] = int64(at) - p.start + 1
		}
	case MaxRank:
		for i, at := range p.ends {
			out[i] = int64(at) - p.start
		}
	case AverageRank:
		for i, at := range p.starts {
			floats[i] = float64(int64(at)+int64(p.ends[i])+1-2*p.start) / 2
		}
	case PercentRank:
		for i, at := range p.starts {
			floats[i] = float64(int64(at)-p.start) / float64(max(rows-1, 1))
		}
	case CumeDist:
		for i, at := range p.ends {
			floats[i] = float64(int64(at)-p.start) / float64(rows)
		}
	case NTile:
		size, longer := rows/f.N, rows%f.N
		for i := range out {
			if at := p.first - p.start + int64(i); at < longer*(size+1) {
				out[i] = at/(size+1) + 1
			} else {
				out[i] = (at-longer)/size + 1
			}
		}
	}
}
