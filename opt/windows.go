package opt

// ForShift is [FillValue], which stands in for the rows beyond either end.
type ForShift interface{ shift() }

func (Fill) shift() {}

// ForFFill is [Limit], for FFill and BFill.
type ForFFill interface{ ffill() }

func (Limit) ffill() {}

// ForCumCount is [Ascending].
type ForCumCount interface{ cumCount() }

func (Ascending) cumCount() {}

// ForRank is [RankMethod], [Ascending], [NAOption] and [Pct].
type ForRank interface{ rank() }

func (RankMethod) rank() {}
func (Ascending) rank()  {}
func (NAOption) rank()   {}
func (Pct) rank()        {}

// RankMethod says what rank equal values get.
type RankMethod uint8

// RankAverage, the default, is the mean of their places, RankMin the least and RankMax the greatest.
// RankFirst ranks them in order of appearance. RankDense is RankMin without gaps after them.
const (
	RankAverage RankMethod = iota
	RankMin
	RankMax
	RankFirst
	RankDense
)

// NAOption says what rank missing values get.
type NAOption uint8

// NAKeep, the default, leaves them without one. NATop gives them the first ranks and NABottom the last.
const (
	NAKeep NAOption = iota
	NATop
	NABottom
)

// Pct says whether ranks are divided by the greatest possible one.
type Pct bool

// ForInterpolate is [InterpolateBy], [Limit], [Direction] and [LimitArea].
type ForInterpolate interface{ interpolate() }

func (InterpolateBy) interpolate() {}
func (Limit) interpolate()         {}
func (Direction) interpolate()     {}
func (LimitArea) interpolate()     {}

// InterpolateBy says how far apart the rows of an interpolation are.
type InterpolateBy uint8

// ByPosition, the default, spaces them evenly. ByIndex goes by their labels, which are numbers or times.
const (
	ByPosition InterpolateBy = iota
	ByIndex
)

// LimitArea says which gaps are filled.
type LimitArea uint8

// Inside is those between two present values, and Outside those at either end. The zero LimitArea is both.
const (
	Inside LimitArea = iota + 1
	Outside
)
