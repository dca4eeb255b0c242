package frame_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/backend/plan"
	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/distributed"
	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/csv"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/local"
)

// tallied counts the rows that are read of a source.
type tallied struct {
	plan.Source
	rows *atomic.Int64
}

func (s tallied) Read(ctx context.Context, parts, cols []int) (*column.Table, error) {
	for _, part := range parts {
		s.rows.Add(int64(s.Parts()[part]))
	}
	return s.Source.Read(ctx, parts, cols)
}

func TestFramesComputedTogetherShareOnePass(t *testing.T) {
	cluster, err := distributed.StartLocal(t.Context(), 2)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = cluster.Close() }()
	var rows atomic.Int64
	counted := format.Format{Name: "counted", Open: func(ctx context.Context, r format.Request) (format.Contents, error) {
		contents, err := csv.Format.Open(ctx, r)
		return format.Contents{Source: tallied{contents.Source, &rows}}, err
	}}
	for _, b := range []backend.Backend{local.Backend{}, local.Backend{MemoryLimit: 100}, cluster} {
		df := frame.Scan(t.Context(), "sales", frame.On(b), frame.As(counted), frame.FromReader(strings.NewReader("k,v,w\na,1,5\nb,2,6\na,3,7\nb,4,8\n")))
		large := df.Filter(expr.Col("v").Gt(2))
		for _, c := range []struct {
			frames []*frame.DataFrame
			want   []string
		}{
			{[]*frame.DataFrame{df.GroupBy("k").Sum(), large.Select("w"), df.Select("v").Head(1)}, []string{"k,v,w\na,4,12\nb,6,14\n", "w\n7\n8\n", "v\n1\n"}},
			{[]*frame.DataFrame{large.Select("k"), large.GroupBy("k").Max()}, []string{"k\na\nb\n", "k,v,w\na,3,7\nb,4,8\n"}},
		} {
			rows.Store(0)
			got, err := frame.Compute(t.Context(), c.frames...)
			if err != nil {
				t.Fatal(err)
			}
			for i, want := range c.want {
				backendtest.Equal(t, got[i], want)
			}
			if rows.Load() != 4 {
				t.Errorf("%s read %d rows of 4", b.Name(), rows.Load())
			}
		}
		rows.Store(0)
		if _, err := frame.Compute(t.Context(), df.Col("v"), df.Col("w")); err != nil || rows.Load() != 4 {
			t.Errorf("%s read %d rows of 4: %v", b.Name(), rows.Load(), err)
		}
	}
	for _, bad := range [][]*frame.DataFrame{{nil}, {backendtest.CSV(t, cluster, "a\n1\n"), backendtest.CSV(t, local.Backend{}, "a\n1\n")}} {
		if _, err := frame.Compute(t.Context(), bad...); err == nil {
			t.Error("a nil frame, or frames on two backends, gave no error")
		}
	}
}
