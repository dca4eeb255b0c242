package opt

import "math"

// ForRolling is [MinPeriods], [Center], [Closed], [On] and [WinType].
type ForRolling interface{ rolling() }

func (MinPeriods) rolling() {}
func (Center) rolling()     {}
func (Closed) rolling()     {}
func (On) rolling()         {}
func (WinType) rolling()    {}

// Center says whether a row is in the middle of its window instead of at the end.
type Center bool

// WinType is the weight of row i in a window of n > 1 rows. The ones here are symmetric, as in pandas.
type WinType func(i, n int) float64

// fromMiddle returns how far row i is from the middle of n.
func fromMiddle(i, n int) float64 { return math.Abs(float64(i) - float64(n-1)/2) }

// Triang falls in a straight line from the middle, and stays above zero.
func Triang() WinType {
	return func(i, n int) float64 { return 1 - 2*fromMiddle(i, n)/float64(n+n%2) }
}

// Bartlett falls in a straight line from the middle to zero.
func Bartlett() WinType {
	return func(i, n int) float64 { return 1 - 2*fromMiddle(i, n)/float64(n-1) }
}

// Gaussian is the bell curve with a standard deviation of so many rows.
func Gaussian(std float64) WinType {
	return func(i, n int) float64 { return math.Exp(-math.Pow(fromMiddle(i, n)/std, 2) / 2) }
}

// Exponential falls by a factor of e every tau rows from the middle.
func Exponential(tau float64) WinType {
	return func(i, n int) float64 { return math.Exp(-fromMiddle(i, n) / tau) }
}

// Hann is one period of a cosine, from zero to zero.
func Hann() WinType { return cosines(0.5, 0.5, 0) }

// Hamming is [Hann] on a low base.
func Hamming() WinType { return cosines(0.54, 0.46, 0) }

// Blackman is a narrower [Hann].
func Blackman() WinType { return cosines(0.42, 0.5, 0.08) }

func cosines(base, first, second float64) WinType {
	return func(i, n int) float64 {
		angle := 2 * math.Pi * fromMiddle(i, n) / float64(n-1)
		return base + first*math.Cos(angle) + second*math.Cos(2*angle)
	}
}

// ForRollingVar is [DDOF], for a window's Var, Std, Sem and Cov.
type ForRollingVar interface{ rollingVar() }

func (DDOF) rollingVar() {}

// ForRollingQuantile is [Interpolation].
type ForRollingQuantile interface{ rollingQuantile() }

func (Interpolation) rollingQuantile() {}

// ForExpanding is [MinPeriods].
type ForExpanding interface{ expanding() }

func (MinPeriods) expanding() {}

// Decay says how fast the weights of EWM fall: [Com], [Span], [HalfLife] or [Alpha].
type Decay interface{ decay() }

func (Com) decay()      {}
func (Span) decay()     {}
func (HalfLife) decay() {}
func (Alpha) decay()    {}

// Alpha is the share of its weight that a value loses with each row: above 0 and at most 1.
type Alpha float64

// Com is the centre of mass of the weights, for an [Alpha] of 1/(1+com).
type Com float64

// Span is for an [Alpha] of 2/(1+span).
type Span float64

// HalfLife is the number of rows over which a weight halves.
type HalfLife float64

// ForEWM is [Adjust], [IgnoreNA] and [MinPeriods].
type ForEWM interface{ ewm() }

func (Adjust) ewm()     {}
func (IgnoreNA) ewm()   {}
func (MinPeriods) ewm() {}

// Adjust says whether all values start with the same weight, as by default. Otherwise the first also stands for all before it.
type Adjust bool

// IgnoreNA says whether weights stay as they are across missing values.
type IgnoreNA bool
