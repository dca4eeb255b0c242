package window

import (
	"errors"

	"github.com/quolldf/quoll/column"
)

// edges finds where the frame of each position starts and ends. Neither ever moves back.
type edges struct {
	*step
	frame Frame
	// The key that distances are measured on, as one of the two slices.
	key    *column.Column
	ints   []int64
	floats []float64
}

// edgesOf takes the key of a frame that is AlongLast.
func (s *step) edgesOf(frame Frame, key *column.Column) (e *edges, err error) {
	e = &edges{step: s, frame: frame, key: key}
	if frame.has(ByPeers) {
		err = s.findPeers()
	}
	if err != nil || !frame.has(ByDistance) {
		return e, err
	}
	if key == nil {
		if len(s.Order) == 0 {
			return nil, errors.New("a frame with a distance needs an order")
		}
		if e.key, err = s.arrangedColumn(s.Order[0].Column); err != nil {
			return nil, err
		}
	}
	if err = e.readKey(); err == nil && key != nil {
		err = e.checkKey()
	}
	return e, err
}

// find sets the frames of the positions that begin at first. An empty frame ends where it starts.
func (e *edges) find(starts, ends []int32, first int) {
	e.eachPartition(first, first+len(starts), func(start, end, lo, hi int) {
		e.edge(starts[lo-first:hi-first], e.frame.Start, 0, start, end, lo)
		e.edge(ends[lo-first:hi-first], e.frame.End, 1, start, end, lo)
	})
	if f := e.frame; f.Start.Offset > 0 || f.End.Offset < 0 || f.Start.Open && f.Start.Offset == 0 || f.End.Open || f.Start.Float > 0 || f.End.Float < 0 {
		for i, start := range starts {
			ends[i] = max(ends[i], start)
		}
	}
}

// edge sets one edge for the positions from first, in the partition from start to end. Past is 1 for the edge after the frame.
func (e *edges) edge(out []int32, b Bound, past, start, end, first int) {
	switch b.Unit {
	case Unbounded:
		at := int32([...]int{start, end}[past])
		for i := range out {
			out[i] = at
		}
	case ByRows:
		at := first + int(b.Offset) + past
		ramp(out, int32(at))
		for i := range min(start-at, len(out)) {
			out[i] = int32(start)
		}
		for i := max(end-at+1, 0); i < len(out); i++ {
			out[i] = int32(end)
		}
	case ByPeers:
		peerEdges(out, e.newPeers, first, past == 1)
	case ByDistance:
		e.distanceEdges(out, b, past, start, end, first)
	}
}

// ramp sets the numbers from first.
func ramp(out []int32, first int32) {
	for ; len(out) >= 4; out, first = out[4:], first+4 {
		out[0], out[1], out[2], out[3] = first, first+1, first+2, first+3
	}
	for i := range out {
		out[i] = first + int32(i)
	}
}
