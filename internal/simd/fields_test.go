package simd

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/quolldf/quoll/internal/mem"
)

func TestPositionsListsSetBits(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	mask := []uint64{0, math.MaxUint64, r.Uint64(), r.Uint64() & r.Uint64(), 1 << 63}
	var want []uint32
	for i := range uint32(64 * len(mask)) {
		if mask[i/64]>>(i%64)&1 != 0 {
			want = append(want, i)
		}
	}
	for _, list := range []func([]uint32, []uint64) []uint32{Positions, positionsGo} {
		if got := list(make([]uint32, len(want)+Margin), mask); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestNeighbours(t *testing.T) {
	const rows, width = 21, 3
	r, grid := rand.New(rand.NewPCG(3, 3)), make([]uint32, rows*width)
	for i := range grid {
		grid[i] = r.Uint32N(1 << 31)
	}
	starts, ends := make([]uint32, rows), make([]uint32, rows)
	Neighbours(starts, ends, grid[1:], width)
	for row := range rows {
		if before, end := grid[row*width+1], grid[row*width+2]; starts[row] != min(before+1, end) || ends[row] != end {
			t.Errorf("row %d: %d to %d", row, starts[row], ends[row])
		}
	}
}

func numberLikeFields() []string {
	fields := []string{
		"", "-", ".", "-.", "-0", "-0.0", "0.", ".5", "00", "9223372036854775807", "9223372036854775808",
		"9007199254740993", "9007199254740993.0", "9007199254740993.01", "4503599627370497.5", "0.9999999999999999999",
	}
	r := rand.New(rand.NewPCG(2, 2))
	for range 50_000 {
		fields = append(fields, strconv.FormatFloat(r.NormFloat64()*math.Pow10(r.IntN(36)-17), 'f', r.IntN(34)-1, 64))
	}
	for range 100_000 {
		field := make([]byte, 1+r.IntN(22))
		for i := range field {
			field[i] = '0' + byte(r.IntN(10))
		}
		for range r.IntN(3) {
			field[r.IntN(len(field))] = "......0-/:e \xb5\x1e"[r.IntN(14)]
		}
		fields = append(fields, "-"[:r.IntN(2)]+string(field))
	}
	return fields
}

// checkParser holds a parser and its Go twin to strconv, and to taking every plain number of up to 18 digits.
func checkParser[T int64 | float64](t *testing.T, fields []string, plain string, want func(string) (T, error),
	parse func([]T, []uint32, []byte, []uint32, []uint32) []uint32, twin func([]T, []uint32, []byte, []uint32, []uint32) []uint32,
) {
	isPlain := regexp.MustCompile(plain).MatchString
	data := []byte(strings.Repeat("7", Margin))
	var starts, ends []uint32
	for _, f := range fields { // digits between the fields show any read past an end
		starts, ends, data = append(starts, uint32(len(data))), append(ends, uint32(len(data)+len(f))), append(data, f+"7"...)
	}
	data = append(data, make([]byte, Margin)...)
	for _, parse := range []func([]T, []uint32, []byte, []uint32, []uint32) []uint32{parse, twin} {
		got, rest := make([]T, len(fields)), make([]uint32, len(fields))
		mem.Iota(rest, 0)
		rest = parse(got, rest, data, starts, ends)
		for i, f := range fields {
			if _, left := slices.BinarySearch(rest, uint32(i)); left {
				if isPlain(f) && len(f) <= 18 {
					t.Fatalf("%q was left", f)
				}
			} else if v, err := want(f); err != nil || !isPlain(f) || got[i] != v || math.Signbit(float64(got[i])) != math.Signbit(float64(v)) {
				t.Fatalf("%q gave %v", f, got[i])
			}
		}
	}
}

func TestIntegersAgreeWithStrconv(t *testing.T) {
	long := 0
	tiny := slices.DeleteFunc(numberLikeFields(), func(f string) bool { long++; return len(f) > 8 && long%200 != 0 })
	for _, fields := range [][]string{numberLikeFields(), tiny, tiny[:7]} {
		checkParser(t, fields, `^-?(0|[1-9]\d*)$`, func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) }, Integers, integersGo)
	}
}

func TestFloatsAgreeWithStrconv(t *testing.T) {
	checkParser(t, numberLikeFields(), `^-?(0|[1-9]\d*)(\.\d*)?$`, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) }, Floats, floatsGo)
}
