package conformance

import (
	"testing"

	"github.com/quolldf/quoll/expr"
	"github.com/quolldf/quoll/opt"
)

func TestWindows(t *testing.T) {
	check(t, "windows",
		same(`S([1,nan,2]).cumsum()`, func(x data) any { return of(x.S(1.0, nil, 2.0), v.CumSum()) }),
		same(`S([1,1,2]).rank()`, func(x data) any { return of(x.S(1, 1, 2), v.Rank()) }),
		same(`S([1,nan,2]).pct_change()`, func(x data) any { return of(x.S(1.0, nil, 2.0), v.PctChange(1)) }),
		same(`S([nan,1,nan,nan,2]).ffill(limit=1)`, func(x data) any { return of(x.S(nil, 1.0, nil, nil, 2.0), v.FFill(opt.Limit(1))) }),
		same(`S([1,2,3]).shift(-1,fill_value=0)`, func(x data) any { return of(x.S(1, 2, 3), v.Shift(-1, opt.FillValue(0))) }),
		same(`s=S([1,2,6]);s-s.mean()`, func(x data) any { return of(x.S(1, 2, 6), v.Sub(v.Mean())) }),
		same(`d=csv('k,v\na,1\nb,2\na,3\nb,5\na,7');d.assign(s=d.groupby('k').v.transform('sum'),n=d.groupby('k').cumcount())`, func(x data) any {
			return x.csv("k,v\na,1\nb,2\na,3\nb,5\na,7").Assign("s", v.Sum().Over("k")).Assign("n", expr.CumCount().Over("k"))
		}),
	)
}
