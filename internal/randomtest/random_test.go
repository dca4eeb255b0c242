package randomtest

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/convert"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/internal/handle"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed")
	seeds     = flag.Uint64("seeds", 1000, "how many programs to try")
)

type program struct {
	seed  uint64
	input *frame.DataFrame
	calls []call
	// computeAt is the call after which the result so far is computed, to be read from the backend.
	computeAt int
	want      table
}

func newProgram(seed uint64) program {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	p := program{seed: seed, computeAt: g.IntN(12)}
	p.input, p.want = g.frame()
	for length := 1 + g.IntN(oneOf(g, 7, 7, 7, 30)); len(p.calls) < length; {
		if c, next := g.step(p.want); c != nil {
			p.calls, p.want = append(p.calls, c), next
		}
	}
	return p
}

func TestRandomProgramsAgreeWithTheReference(t *testing.T) {
	var programs []program
	for seed := range *seeds {
		programs = append(programs, newProgram(*firstSeed+seed))
	}
	backendtest.Each(t, func(t *testing.T, b backend.Backend) {
		for _, p := range programs {
			if df, err := p.check(t.Context(), backendtest.On(t, b, p.input)); err != nil {
				plan, _ := df.Explain()
				t.Fatalf("-seed %d -seeds 1: %v\n%s", p.seed, err, plan)
			}
		}
	})
}

func (p program) check(ctx context.Context, df *frame.DataFrame) (*frame.DataFrame, error) {
	for i, c := range p.calls {
		if df = c(df); i == p.computeAt {
			computed, err := df.Compute(ctx)
			if err != nil {
				return df, err
			}
			df = computed
		}
	}
	if n, err := df.Len(ctx); err != nil || n != len(p.want.rows) {
		return df, fmt.Errorf("Len is %d, want %d: %w", n, len(p.want.rows), err)
	}
	result, err := convert.ToLocal(ctx, df)
	if err != nil {
		return df, err
	}
	labels, data, err := (*handle.Frame)(result).CollectLabelled(ctx)
	if err != nil {
		return df, err
	}
	return df, p.want.matches(labels, data)
}

func (t table) matches(labels, data *column.Table) error {
	if len(labels.Columns) == 0 { // row numbers
		for i, row := range t.rows {
			if row[0] != int64(i) || t.fields[0].name != "" {
				return fmt.Errorf("row %d has no label, want %v", i, row[:t.levels])
			}
		}
		t = t.pick(0, span(t.levels, len(t.fields)))
	}
	names, want := slices.Concat(labels.Schema.Names(), data.Schema.Names()), t.names(span(0, len(t.fields)))
	if !slices.Equal(names, want) || len(labels.Columns) != t.levels || data.Len != len(t.rows) {
		return fmt.Errorf("%d rows of %q, want %d of %q", data.Len, names, len(t.rows), want)
	}
	for col, c := range slices.Concat(labels.Columns, data.Columns) {
		if err := c.Check(); err != nil {
			return fmt.Errorf("column %q: %w", names[col], err)
		}
		for i, row := range t.rows {
			if got := c.Value(i); !t.fields[col].same(got, row[col]) {
				return fmt.Errorf("row %d of %q is %#v, want %#v", i, names[col], got, row[col])
			}
		}
	}
	return nil
}

func (f field) same(got, want any) bool {
	if got == nil || want == nil {
		return got == want
	}
	if v := reflect.ValueOf(got); v.CanInt() || v.CanUint() {
		got = v.Convert(reflect.TypeFor[int64]()).Interface()
	}
	if reflect.TypeOf(got) != reflect.TypeOf(want) {
		return false
	}
	return compare(got, want) == 0 || f.fuzzy && math.Abs(asFloat(got)-asFloat(want)) < 1e-9*(1+math.Abs(asFloat(want)))
}
