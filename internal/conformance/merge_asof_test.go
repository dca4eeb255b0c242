package conformance

import (
	"testing"
	"time"

	"github.com/quolldf/quoll/opt"
)

func TestMergeAsOf(t *testing.T) {
	check(t, "merge_asof",
		same(`pd.merge_asof(trades,quotes,on='at')`, func(x data) any { return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}) }),
		same(`pd.merge_asof(trades,quotes,on='at',by='ticker')`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.By{"ticker"})
		}),
		same(`pd.merge_asof(trades,quotes,on='at',by='ticker',direction='forward')`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.By{"ticker"}, opt.Forward)
		}),
		same(`pd.merge_asof(trades,quotes,on='at',by='ticker',direction='nearest')`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.By{"ticker"}, opt.Nearest)
		}),
		same(`pd.merge_asof(trades,quotes,on='at',direction='backward',allow_exact_matches=False)`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.Backward, opt.AllowExactMatches(false))
		}),
		same(`pd.merge_asof(trades,quotes,on='at',direction='forward',allow_exact_matches=False)`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.Forward, opt.AllowExactMatches(false))
		}),
		same(`pd.merge_asof(trades,quotes,on='at',direction='nearest',allow_exact_matches=False)`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.Nearest, opt.AllowExactMatches(false))
		}),
		same(`pd.merge_asof(trades,quotes,on='at',by='ticker',tolerance=pd.Timedelta('2s'))`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.By{"ticker"}, opt.Tolerance(2*time.Second))
		}),
		same(`pd.merge_asof(trades,quotes,left_on='size',right_on='bid',left_by='ticker',right_by='ticker',suffixes=('_t','_q'))`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.LeftOn{"size"}, opt.RightOn{"bid"}, opt.LeftBy{"ticker"}, opt.RightBy{"ticker"}, opt.Suffixes{"_t", "_q"})
		}),
		same(`pd.merge_asof(trades,quotes,left_on='size',right_on='bid',tolerance=1,direction='nearest')`, func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.LeftOn{"size"}, opt.RightOn{"bid"}, opt.Tolerance(1), opt.Nearest)
		}),
		same(`pd.merge_asof(trades.set_index('at'),quotes.set_index('at'),left_index=True,right_index=True,by='ticker')`, func(x data) any {
			return x.table("trades").SetIndex("at").MergeAsOf(x.table("quotes").SetIndex("at"), opt.LeftIndex(true), opt.RightIndex(true), opt.By{"ticker"})
		}),
		same(`pd.merge_asof(trades.tail(4),quotes.set_index('at'),left_on='at',right_index=True)`, func(x data) any {
			return x.table("trades").Tail(4).MergeAsOf(x.table("quotes").SetIndex("at"), opt.LeftOn{"at"}, opt.RightIndex(true))
		}),
		same(`pd.merge_asof(trades.set_index('size'),quotes,left_index=True,right_on='bid')`, func(x data) any {
			return x.table("trades").SetIndex("size").MergeAsOf(x.table("quotes"), opt.LeftIndex(true), opt.RightOn{"bid"})
		}),
		same(`pd.merge_asof(trades,quotes.head(0),on='at')`, func(x data) any { return x.table("trades").MergeAsOf(x.table("quotes").Head(0), opt.On{"at"}) }),
		same(`pd.merge_asof(D({'k':[0.5,1.25,9.0]}),D({'k':[0.25,1.0],'y':[1,2]}),tolerance=0.25)`, func(x data) any {
			return x.D("k", values{0.5, 1.25, 9.0}).MergeAsOf(x.D("k", values{0.25, 1.0}, "y", values{1, 2}), opt.Tolerance(0.25))
		}),
		fails(`pd.merge_asof(trades.sort_values('ticker'),quotes,on='at',by='ticker')`, "left keys of an as-of merge must be sorted", func(x data) any {
			return x.table("trades").SortValues("ticker").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.By{"ticker"})
		}),
		fails(`pd.merge_asof(D({'k':[1]}),D({'k':[1,2,3,4,3,5]}))`, "3 follows 4", func(x data) any {
			return x.D("k", values{1}).MergeAsOf(x.D("k", values{1, 2, 3, 4, 3, 5}))
		}),
		fails(`pd.merge_asof(D({'k':[1.0,nan]}),D({'k':[1.0]}))`, "must be present", func(x data) any {
			return x.D("k", values{1.0, nil}).MergeAsOf(x.D("k", values{1.0}))
		}),
		fails(`pd.merge_asof(trades,quotes,on='ticker')`, "must be an integer", func(x data) any { return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"ticker"}) }),
		fails(`pd.merge_asof(trades,quotes,on='at',tolerance=2)`, "does not suit", func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.Tolerance(2))
		}),
		fails(`pd.merge_asof(trades,quotes,on='at',tolerance=pd.Timedelta('-1s'))`, "must not be negative", func(x data) any {
			return x.table("trades").MergeAsOf(x.table("quotes"), opt.On{"at"}, opt.Tolerance(-time.Second))
		}),
		fails(`pd.merge_asof(trades,quotes)`, "one key", func(x data) any { return x.table("trades").MergeAsOf(x.table("quotes")) }),
	)
}
