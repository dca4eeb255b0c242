package opt

// ForAggregate is [SkipNA], [MinCount], [DDOF], [Interpolation], [DropNA] for NUnique and Mode, and [MinPeriods] for Corr and Cov.
// On a frame or its groups it is also [NumericOnly], and on a frame [Axis]. One that means nothing to the aggregate is an error.
type ForAggregate interface{ aggregate() }

// MinCount is the fewest present values that give an aggregate's answer.
type MinCount int

// DDOF is what a variance takes from the count before it divides: 1 by default, and 0 for a whole population.
type DDOF int

// Interpolation says what a quantile that lies between two values is.
type Interpolation string

// QuantileLinear is the default.
const (
	QuantileLinear   Interpolation = "linear"
	QuantileLower    Interpolation = "lower"
	QuantileHigher   Interpolation = "higher"
	QuantileMidpoint Interpolation = "midpoint"
	QuantileNearest  Interpolation = "nearest"
)

func (SkipNA) aggregate()        {}
func (MinCount) aggregate()      {}
func (MinPeriods) aggregate()    {}
func (DDOF) aggregate()          {}
func (Interpolation) aggregate() {}
func (DropNA) aggregate()        {}
func (NumericOnly) aggregate()   {}
func (Axis) aggregate()          {}

// ForValueCounts is [Normalize], [Ascending], and [Sort] and [DropNA], which are true by default. On a frame it is also [Subset].
type ForValueCounts interface{ valueCounts() }

func (Normalize) valueCounts() {}
func (Ascending) valueCounts() {}
func (Sort) valueCounts()      {}
func (DropNA) valueCounts()    {}
func (Subset) valueCounts()    {}

// ForDescribe is [Percentiles] and [Include].
type ForDescribe interface{ describe() }

// Percentiles are the quantiles that Describe shows: by default 0.25, 0.5 and 0.75.
type Percentiles []float64

// Include says which columns Describe shows. Kinds combine with |.
type Include uint8

// By default it shows the numbers and times, or else the rest.
const (
	IncludeNumbers Include = 1 << iota
	IncludeTimes
	// IncludeText is all other types: text, categories and booleans.
	IncludeText
	IncludeAll = IncludeNumbers | IncludeTimes | IncludeText
)

func (Percentiles) describe() {}
func (Include) describe()     {}

// ForCorr is [Correlation], [MinPeriods], and on a frame [NumericOnly].
type ForCorr interface{ corr() }

// Correlation is a method of Corr.
type Correlation uint8

// Pearson is the default. Spearman is Pearson of the ranks.
const (
	Pearson Correlation = iota
	Spearman
)

func (Correlation) corr() {}
func (MinPeriods) corr()  {}
func (NumericOnly) corr() {}

// ForMode is [DropNA], true by default, and on a frame [NumericOnly].
type ForMode interface{ mode() }

func (DropNA) mode()      {}
func (NumericOnly) mode() {}
