package opt

// Gaps says how many of a row's values must be missing for DropNA to drop it.
type Gaps uint8

// HowAny is the default.
const (
	HowAny Gaps = iota
	HowAll
)

// Thresh is the fewest present values that DropNA keeps.
type Thresh int

// Frac is a share of the rows.
type Frac float64

// Seed makes a random choice repeatable.
type Seed int64

// WithReplacement says whether a row may be drawn again.
type WithReplacement bool

// ForDropNA is [Subset], [Gaps], [Thresh] and [IgnoreIndex].
type ForDropNA interface{ dropNA() }

func (Subset) dropNA()      {}
func (Gaps) dropNA()        {}
func (Thresh) dropNA()      {}
func (IgnoreIndex) dropNA() {}

// ForDropNAColumns is [Gaps] and [Thresh].
type ForDropNAColumns interface{ dropNAColumns() }

func (Gaps) dropNAColumns()   {}
func (Thresh) dropNAColumns() {}

// ForFillNA is [Limit], which counts all of a column's missing values.
type ForFillNA interface{ fillNA() }

func (Limit) fillNA() {}

// ForDuplicated is [Subset], [Keep] and [IgnoreIndex].
type ForDuplicated interface{ duplicated() }

func (Subset) duplicated()      {}
func (Keep) duplicated()        {}
func (IgnoreIndex) duplicated() {}

// ForSample is [N] or [Frac], [Seed], [WithReplacement] and [IgnoreIndex].
type ForSample interface{ sample() }

func (N) sample()               {}
func (Frac) sample()            {}
func (Seed) sample()            {}
func (WithReplacement) sample() {}
func (IgnoreIndex) sample()     {}

// ForNLargest is [Keep].
type ForNLargest interface{ nLargest() }

func (Keep) nLargest() {}
