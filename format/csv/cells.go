package csv

import (
	"bytes"
	"encoding/binary"
	"math"
	"time"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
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
	quotesAll    bool
}

func (c *cells) len() int { return len(c.starts) }

func (c *cells) at(row int) []byte { return c.data[c.starts[row]:c.ends[row]] }

// quoted relies on unquote, which leaves the opening quote before the cell.
func (c *cells) quoted(row int) bool {
	return c.data[c.starts[row]-1] == '"' && (c.starts[row] < c.ends[row] || !c.quotesAll)
}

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
	case dtype.Bool:
		rest = c.parseBools(out.Bits(), rest)
	default:
		mem.Iota(rest, 0)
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

// parseBools takes the common spellings without a branch, and lists the other rows.
func (c *cells) parseBools(out column.Bitmap, rest []uint32) []uint32 {
	const lowerTrue, lowerFalse, capital = 0x65757274, 0x65736c6166, 0x20 // little-endian
	n := uint64(0)
	for row, start := range c.starts {
		word, size := binary.LittleEndian.Uint64(c.data[start:])|capital, c.ends[row]-start
		yes, no := simd.Bit(size == 4)&simd.Bit(uint32(word) == lowerTrue), simd.Bit(size == 5)&simd.Bit(word&(1<<40-1) == lowerFalse)
		out[row>>6] |= yes << (row & 63)
		rest[n] = uint32(row)
		n += 1 ^ (yes | no)
	}
	return rest[:n]
}

func (c *cells) parseGuessed(out *column.Column, rows []uint32) (found evidence) {
	values, kind := column.Values[uint64](out), out.Type.Kind()
	for _, row := range rows {
		row := int(row)
		if c.starts[row] == c.ends[row] && !c.quoted(row) {
			c.drop(out, row)
			continue
		}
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
		} else if !store(row, cell) && !store(row, respell(cell, out.Type)) || tooFine(cell, out.Type) {
			return row
		}
	}
	if len(rows) > 0 {
		vec.DropNaN(c.arena, out)
	}
	return -1
}

// tooFine reports whether a type that parses the cell, as a cast would, drops its time of day or its last digits.
func tooFine(cell []byte, t dtype.Type) bool {
	kept := t.Scale()
	switch t.Kind() {
	case dtype.KindDate:
		if len(cell) > len(time.DateOnly) {
			at, _, _ := text.ParseTime(mem.String(cell))
			return column.WallClock(at).Unix()%column.SecondsPerDay != 0 || at.Nanosecond() != 0
		}
		return false
	case dtype.KindTimestamp, dtype.KindDuration:
		kept = 3 * int(t.Unit()-dtype.Second)
	case dtype.KindDecimal:
	default:
		return false
	}
	_, fraction, _ := bytes.Cut(cell, []byte("."))
	after := bytes.TrimLeft(fraction, "0123456789")
	if len(after) > 0 && after[0] >= 'A' && after[0] != 'Z' { // an exponent or a unit moves the point
		return false
	}
	return len(bytes.TrimRight(fraction[:len(fraction)-len(after)], "0")) > kept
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
