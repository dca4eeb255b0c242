package csv

import (
	"bytes"
	"math"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// cells are the fields of one column of a chunk, without their quotes.
type cells struct {
	data         []byte
	starts, ends []uint32
	arena        *mem.Arena
}

func (c *cells) len() int { return len(c.starts) }

func (c *cells) at(row int) []byte { return c.data[c.starts[row]:c.ends[row]] }

// quoted relies on unquote, which leaves the opening quote before the cell.
func (c *cells) quoted(row int) bool { return c.data[c.starts[row]-1] == '"' }

// probe adds to e the evidence of the cells until it has one of the kinds in enough, or is settled.
func (c *cells) probe(e, enough evidence) evidence {
	for row := 0; row < c.len() && e&enough == 0 && !e.settled(); row++ {
		found, _ := classify(c.at(row), c.quoted(row))
		e |= found
	}
	return e
}

func (c *cells) drop(out *column.Column, row int) {
	if out.Valid == nil {
		out.Valid = vec.NewBitmap(c.arena, out.Len).Fill(out.Len)
	}
	out.Valid.Clear(row)
}

// parse fills out, whose type may be a guess, and returns the evidence that could overturn the guess.
// For a declared type it stops at the first row that does not fit, and returns that; else -1.
func (c *cells) parse(out *column.Column, declared bool) (found evidence, misfit int) {
	rest := mem.Take[uint32](c.arena, out.Len)
	switch out.Type {
	case dtype.Int64:
		rest = simd.Integers(column.Values[int64](out), rest, c.data, c.starts, c.ends)
	case dtype.Float64:
		rest = simd.Floats(column.Values[float64](out), rest, c.data, c.starts, c.ends)
	default:
		for row := range rest {
			rest[row] = uint32(row)
		}
	}
	misfit = -1
	if declared {
		misfit = c.parseDeclared(out, rest)
	} else {
		found = c.parseGuessed(out, rest)
	}
	vec.ZeroMissing(out)
	if out.Bounds = vec.Measure(out); out.Bounds.Known && out.Bounds.Min < 0 {
		found |= sawNegative
	}
	return found, misfit
}

func (c *cells) parseGuessed(out *column.Column, rows []uint32) (found evidence) {
	values, kind := column.Values[uint64](out), out.Type.Kind()
	for _, row := range rows {
		row := int(row)
		e, value := classify(c.at(row), c.quoted(row))
		switch found |= e; {
		case e&sawValue == 0:
			c.drop(out, row)
		case e == sawText:
			return found
		case kind == dtype.KindBool:
			values[row>>6] |= value & 1 << (row & 63)
		case kind == dtype.KindFloat64 && e&sawInteger != 0:
			f, _ := text.ParseFloat(mem.String(text.Trim(c.at(row))), 64)
			values[row] = math.Float64bits(f)
		case kind == dtype.KindInt64 && (e&sawInteger == 0 || e&sawUnsigned != 0):
			values[row] = 0 // the guess is wrong; keep the value out of the bounds
		default:
			values[row] = value
		}
	}
	return found
}

func (c *cells) parseDeclared(out *column.Column, rows []uint32) (misfit int) {
	store := text.Into(out)
	for _, row := range rows {
		row := int(row)
		cell := text.Trim(c.at(row))
		if isMarker(cell) || string(cell) == "None" || out.Type.IsTemporal() && string(cell) == "NaT" {
			c.drop(out, row)
		} else if !store(row, cell) && !store(row, respell(cell, out.Type)) {
			return row
		}
	}
	if len(rows) > 0 {
		vec.DropNaN(c.arena, out)
	}
	return -1
}

// respell gives the other spellings that pandas takes for a declared type: 1 and 0 for a boolean, 5.0 for an integer.
func respell(cell []byte, t dtype.Type) []byte {
	switch {
	case t == dtype.Bool && string(cell) == "1":
		return []byte("True")
	case t == dtype.Bool && string(cell) == "0":
		return []byte("False")
	case t.IsInteger():
		if whole, fraction, _ := bytes.Cut(cell, []byte(".")); len(bytes.Trim(fraction, "0")) == 0 {
			return whole
		}
	}
	return cell
}

// dropMarkers empties the missing cells of a text column, and returns the bytes of the others.
func (c *cells) dropMarkers(out *column.Column) (size int64) {
	data, ends := c.data, c.ends[:len(c.starts)]
	for row, start := range c.starts {
		n := ends[row] - start
		if markerLengths[data[start]]>>(n&63)&1 != 0 && isMarker(c.at(row)) && !c.quoted(row) {
			c.drop(out, row)
			ends[row], n = start, 0
		}
		size += int64(n)
	}
	return size
}

// intern makes out, whose missing rows are known, codes into the interner's dictionary.
func (c *cells) intern(out *column.Column, in *hashtab.Interner) {
	for present := range out.Valid.Ones() { // stands in for missing rows, which must add no value
		for row := range out.Valid.Zeros(out.Len) {
			c.starts[row], c.ends[row] = c.starts[present], c.ends[present]
		}
		break
	}
	hashtab.Intern(in, out.Codes(), c.data, c.starts, c.ends)
	out.Dict = in.Dictionary()
	vec.ZeroMissing(out)
}

// copyTo puts the cells one after another in data, which starts at offset in its column, and sets where they end.
func (c *cells) copyTo(data []byte, offset int64, ends []int64) {
	at := 0
	for row, start := range c.starts {
		n := int(c.ends[row] - start)
		if n <= simd.Margin && at+simd.Margin <= len(data) {
			*(*[simd.Margin]byte)(data[at:]) = [simd.Margin]byte(c.data[start:])
		} else {
			copy(data[at:], c.at(row))
		}
		at += n
		ends[row] = offset + int64(at)
	}
}
