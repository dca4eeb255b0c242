package window

import "fmt"

// Frame is the rows of its partition that a row sees. The zero Frame is all of them.
type Frame struct {
	Start, End Bound
	// MinPeriods is the fewest rows with all arguments present that give an answer.
	MinPeriods int64
	// AlongLast measures distances on an extra last argument instead of the first key of the order.
	// Within each partition it must be present, and rise or fall throughout.
	AlongLast bool
}

// Bound is one end of a [Frame]. The zero Bound is the end of the partition.
type Bound struct {
	Unit Unit
	// Offset is negative before the row. A distance is in what the key stores: days, ticks, or a decimal's last digits.
	Offset int64
	// Float is the distance instead if the key is a float.
	Float float64
	// Open leaves out the rows at exactly that distance.
	Open bool
}

// Unit is how a [Bound] is measured.
type Unit uint8

// The units.
const (
	Unbounded Unit = iota
	// ByRows is SQL's ROWS: the row at Offset, which is 0 for the current row.
	ByRows
	// ByPeers is SQL's RANGE CURRENT ROW: the row's first or last peer.
	ByPeers
	// ByDistance is SQL's RANGE with an offset. A row whose key is missing has its peers there.
	ByDistance
)

// farthest is more rows than any frame has, and leaves room to add positions.
const farthest = 1 << 60

// Rows returns the bound at the row so many after the current one.
func Rows(offset int64) Bound {
	return Bound{Unit: ByRows, Offset: min(max(offset, -farthest), farthest)}
}

// mirrored returns the frame that looks as far the other way.
func (f Frame) mirrored() Frame {
	f.Start, f.End = f.End, f.Start
	for _, b := range []*Bound{&f.Start, &f.End} {
		b.Offset, b.Float = -b.Offset, -b.Float
	}
	return f
}

func (f Frame) has(u Unit) bool { return f.Start.Unit == u || f.End.Unit == u }

func (f Frame) String() string {
	text := f.Start.String() + " to " + f.End.String()
	if f.MinPeriods > 0 {
		text += fmt.Sprint(", at least ", f.MinPeriods)
	}
	return text
}

func (b Bound) String() string {
	switch {
	case b.Unit == ByRows:
		return fmt.Sprint("row ", b.Offset)
	case b.Unit != ByDistance:
		return [...]string{Unbounded: "unbounded", ByPeers: "peers"}[b.Unit]
	case b.Open:
		b.Open = false
		return "short of " + b.String()
	case b.Float != 0:
		return fmt.Sprint("distance ", b.Float)
	}
	return fmt.Sprint("distance ", b.Offset)
}
