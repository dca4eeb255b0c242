// Package opt holds the options of all calls, under the names of pandas' keyword arguments:
//
//	sales.Merge(shops, opt.On{"shop"}, opt.Left)
//	sales.GroupBy("shop").With(opt.DropNA(false)).Sum()
//
// Leaving an option out gives pandas' default, and of two of one type the later counts. Each call takes
// an interface whose name starts with For, so an option that means nothing to it does not compile.
package opt

// Ascending says whether values rise, as by default, or fall.
type Ascending bool

// Sort says whether results come in order of key.
type Sort bool

// Drop says whether old labels, or the columns that become labels, are discarded.
type Drop bool

// DropNA says whether missing values or keys are left out.
type DropNA bool

// SkipNA says whether missing values are passed over, as by default, or make the answer missing.
type SkipNA bool

// NumericOnly says whether to leave out the columns that are not numbers or booleans.
type NumericOnly bool

// IgnoreIndex says whether the result's rows are numbered from zero instead of keeping their labels.
type IgnoreIndex bool

// Normalize says whether counts become shares of their total, or times become their midnight.
type Normalize bool

// Regex says whether a pattern is a regular expression, in RE2's syntax, or plain text.
type Regex bool

// Limit is the most missing values in a row to fill.
type Limit int

// MinPeriods is the fewest present values that give an answer.
type MinPeriods int

// N is a number of rows, splits or replacements.
type N int

// Name is the name of the column or level that a call makes.
type Name string

// Subset names the columns that a call looks at.
type Subset []string

// On names the columns that hold a call's keys or times.
type On []string

// Level names levels of the index.
type Level []string

// Fill is what [FillValue] returns.
type Fill struct{ Value any }

// FillValue is the value for places that have none.
func FillValue(value any) Fill { return Fill{value} }

// Axis says which way a call works.
type Axis uint8

// AlongRows is pandas' axis=0, the default: down each column. AlongColumns is axis=1: across each row.
const (
	AlongRows Axis = iota
	AlongColumns
)

// Errors says what becomes of a value that does not convert, or a name that does not exist.
type Errors uint8

// Raise, the default, makes it an error. Coerce makes the value missing, and Ignore skips the name.
const (
	Raise Errors = iota
	Coerce
	Ignore
)

// Keep says which of several equal rows counts as the original.
type Keep uint8

// KeepFirst is the default. With KeepNone all of them are duplicates, and with KeepAll none is.
const (
	KeepFirst Keep = iota
	KeepLast
	KeepNone
	KeepAll
)

// Closed says which ends belong to an interval.
type Closed uint8

// The ends. The zero Closed leaves the choice to the call.
const (
	ClosedLeft Closed = iota + 1
	ClosedRight
	ClosedBoth
	ClosedNeither
)

// Direction says where a call looks for a value to fill or match with.
type Direction uint8

// The directions. The zero Direction leaves the choice to the call.
const (
	// Forward carries earlier values forward in a fill, and looks for a later row in MergeAsOf, as pandas has it.
	Forward Direction = iota + 1
	Backward
	Both
	Nearest
)
