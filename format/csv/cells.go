package csv

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/quolldf/quoll/format/internal/cells"
	"github.com/quolldf/quoll/format/internal/numerals"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/simd"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/internal/vec"
)

// fields are the cells of one column of a chunk, without their quotes.
type fields struct {
	cells.Spans
	*dialect
	scanner *scanner
}

// quoted relies on unquote, which leaves the opening quote before the cell.
func (c *fields) quoted(row int) bool {
	return c.Data[c.Starts[row]-1] == '"' && (c.Starts[row] < c.Ends[row] || !c.scanner.in.quotesAll)
}

func (c *fields) trim() {
	for row := range c.Starts {
		rest := bytes.TrimLeft(c.At(row), " \t")
		start := c.Ends[row] - uint32(len(rest))
		c.Starts[row], c.Ends[row] = start, start+uint32(len(bytes.TrimRight(rest, " \t")))
	}
}

// probe adds to e the evidence of the cells until it has one of the kinds in enough, or is settled.
func (c *fields) probe(e, enough evidence) evidence {
	for row := 0; row < c.Len() && e&enough == 0 && !c.settled(e); row++ {
		found, _ := c.classify(c.At(row), c.quoted(row))
		e |= found
	}
	return e
}

// parse fills out, whose type and decimal mark may be a guess, and returns the evidence that could overturn the guess.
// For a declared type it stops at the first row that does not fit, and returns that; else -1.
func (c *fields) parse(out *column.Column, mark byte, declared bool) (found evidence, misfit int) {
	rest := mem.Take[uint32](c.Arena, out.Len)
	switch {
	case out.Type == dtype.Int64:
		rest = simd.Integers(column.Values[int64](out), rest, c.Data, c.Starts, c.Ends)
	case out.Type == dtype.Float64 && mark == ',':
		rest = simd.Floats(column.Values[float64](out), rest, c.scanner.swapped(), c.Starts, c.Ends)
	case out.Type == dtype.Float64:
		rest = simd.Floats(column.Values[float64](out), rest, c.Data, c.Starts, c.Ends)
	case out.Type == dtype.Bool:
		rest = c.parseBools(out.Bits(), rest)
	default:
		mem.Iota(rest, 0)
	}
	misfit = -1
	if declared {
		misfit = c.parseDeclared(out, rest)
	} else {
		found = c.parseGuessed(out, mark, rest)
	}
	for row := 0; len(c.named) > 0 && row < c.Len(); row++ { // the user's markers may look like values
		if c.has(c.At(row)) {
			c.Drop(out, row)
		}
	}
	vec.ZeroMissing(out)
	if out.Bounds = vec.Measure(out); out.Bounds.Known && out.Bounds.Min < 0 {
		found |= numerals.Negative
	}
	return found, misfit
}

// parseBools takes the common spellings without a branch, and lists the other rows.
func (c *fields) parseBools(out column.Bitmap, rest []uint32) []uint32 {
	const lowerTrue, lowerFalse, capital = 0x65757274, 0x65736c6166, 0x20 // little-endian
	n := uint64(0)
	for row, start := range c.Starts {
		word, size := binary.LittleEndian.Uint64(c.Data[start:])|capital, c.Ends[row]-start
		yes, no := simd.Bit(size == 4)&simd.Bit(uint32(word) == lowerTrue), simd.Bit(size == 5)&simd.Bit(word&(1<<40-1) == lowerFalse)
		out[row>>6] |= yes << (row & 63)
		rest[n] = uint32(row)
		n += 1 ^ (yes | no)
	}
	return rest[:n]
}

func (c *fields) parseGuessed(out *column.Column, mark byte, rows []uint32) (found evidence) {
	values, kind := column.Values[uint64](out), out.Type.Kind()
	var room [64]byte
	for _, row := range rows {
		row := int(row)
		if c.Starts[row] == c.Ends[row] && c.empty && !c.quoted(row) {
			c.Drop(out, row)
			continue
		}
		e, value := c.classify(c.At(row), c.quoted(row))
		switch found |= e; {
		case e&sawValue == 0:
			c.Drop(out, row)
		case e == numerals.Text:
			return found
		case kind == dtype.KindBool:
			values[row>>6] |= value & 1 << (row & 63)
		case kind == dtype.KindFloat64 && e&numerals.Integer != 0:
			f, _ := text.ParseFloat(mem.String(numerals.Plain(room[:0], c.At(row), mark)), 64)
			values[row] = math.Float64bits(f)
		case kind == dtype.KindInt64 && (e&numerals.Integer == 0 || e&(sawUnsigned|numerals.Float) != 0):
			values[row] = 0 // the guess is wrong; keep the value out of the bounds
		case e&numerals.Marked != 0:
			n, _ := strconv.ParseInt(mem.String(numerals.Plain(room[:0], c.At(row), 0)), 10, 64)
			values[row] = uint64(n)
		default:
			values[row] = value
		}
	}
	return found
}

func (c *fields) parseDeclared(out *column.Column, rows []uint32) (misfit int) {
	store := loose.Declared(out)
	var room []byte
	for _, row := range rows {
		row := int(row)
		cell := text.Trim(c.At(row))
		if c.isBlank(cell) || out.Type.IsTemporal() && string(cell) == "NaT" {
			c.Drop(out, row)
			continue
		}
		if out.Type.IsNumeric() {
			if e := numerals.Classify(cell, c.thousands); e != numerals.Text && c.mark(e) != 0 {
				room = numerals.Plain(room[:0], cell, c.mark(e))
				cell = room
			}
		}
		if !store(row, cell) {
			return row
		}
	}
	if len(rows) > 0 {
		vec.DropNaN(c.Arena, out)
	}
	return -1
}
