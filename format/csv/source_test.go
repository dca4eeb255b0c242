package csv

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestSourceReadsChosenPartsAndColumns(t *testing.T) {
	for name, kept := range map[string]int{"kept": 1 << 20, "reparsed": 0} {
		t.Run(name, func(t *testing.T) {
			path := save(t, "a,b,c\n1,x,7\n2,y,8\n3,z,.5\n")
			s, err := sizes{1, 1, kept}.scan(t.Context(), path, reading{})
			if err != nil || !slices.Equal(s.Parts(), []int{1, 1, 1}) {
				t.Fatal(s, err)
			}
			for _, c := range []struct {
				parts, cols []int
				rows        int
				want        string
			}{
				{[]int{0, 2}, []int{2, 1}, 2, `c float64 [7.0 0.5]; b string ["x" "z"]`},
				{[]int{0, 1, 2}, []int{0}, 3, "a int64 [1 2 3]"},
				{[]int{1, 2}, nil, 2, ""},
				{nil, []int{0}, 0, "a int64 []"},
			} {
				if got, err := s.Read(t.Context(), c.parts, c.cols); err != nil || got.Len != c.rows || show(got) != c.want {
					t.Errorf("parts %v, columns %v: got %v, %v", c.parts, c.cols, got, err)
				}
			}
			saveAs(t, path, "a,b,c\n")
			if _, err := s.Read(t.Context(), []int{0}, []int{0}); err == nil || !strings.Contains(err.Error(), "has changed") {
				t.Errorf("got %v from a changed file", err)
			}
		})
	}
}

func TestCancelledContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := defaultSizes.read(ctx, save(t, "a\n1\n"), reading{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
