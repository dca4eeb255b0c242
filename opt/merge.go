package opt

// How says which rows a merge keeps.
type How uint8

// Inner keeps the pairs of rows with equal keys. Left, Right and Outer also keep the other rows of one frame or both.
// Cross pairs every row with every row. LeftAnti and RightAnti keep only the rows that Left and Right add.
// Semi and Anti filter the left frame: it keeps its columns and labels, and the rows with a match or without.
const (
	Inner How = iota
	Left
	Right
	Outer
	Cross
	LeftAnti
	RightAnti
	Semi
	Anti
)

// LeftOn names the left frame's keys, where the right's have other names or are its index.
type LeftOn []string

// RightOn is [LeftOn] for the right frame.
type RightOn []string

// LeftIndex says whether the left frame's keys are its labels.
type LeftIndex bool

// RightIndex is [LeftIndex] for the right frame.
type RightIndex bool

// Suffixes tell apart the left and right columns of one name. The default is {"_x", "_y"}.
type Suffixes [2]string

// LSuffix is the left of [Suffixes] for Join, where the default is none.
type LSuffix string

// RSuffix is the right of [Suffixes] for Join, where the default is none.
type RSuffix string

// Indicator adds a category that says whether a row is left_only, right_only or in both. It is called _merge, or else [Name].
type Indicator bool

// Validate makes it an error for a key to repeat on a side that should have one row for each.
type Validate uint8

// ManyToMany, the default, checks nothing.
const (
	ManyToMany Validate = iota
	OneToMany
	ManyToOne
	OneToOne
)

// By names keys that must be equal before an as-of merge looks for the nearest row, or the columns whose values each make a series of a chart.
type By []string

// LeftBy is [By] for the left frame alone.
type LeftBy []string

// RightBy is [By] for the right frame alone.
type RightBy []string

// AllowExactMatches says whether an as-of merge takes an equal key, as by default.
type AllowExactMatches bool

// Distance is what [Tolerance] returns.
type Distance struct{ Value any }

// Tolerance is how far away a match may be: a number, or a time.Duration for times.
func Tolerance(value any) Distance { return Distance{value} }

// ForMerge is [How], [On], [LeftOn], [RightOn], [LeftIndex], [RightIndex], [Sort], [Suffixes], [Indicator], [Name] and [Validate].
type ForMerge interface{ merge() }

func (How) merge()        {}
func (On) merge()         {}
func (LeftOn) merge()     {}
func (RightOn) merge()    {}
func (LeftIndex) merge()  {}
func (RightIndex) merge() {}
func (Sort) merge()       {}
func (Suffixes) merge()   {}
func (Indicator) merge()  {}
func (Name) merge()       {}
func (Validate) merge()   {}

// ForJoin is [How], [On], [LSuffix], [RSuffix], [Sort] and [Validate].
type ForJoin interface{ join() }

func (How) join()      {}
func (On) join()       {}
func (LSuffix) join()  {}
func (RSuffix) join()  {}
func (Sort) join()     {}
func (Validate) join() {}

// ForMergeAsOf is [On], [LeftOn], [RightOn], [LeftIndex], [RightIndex], [By], [LeftBy], [RightBy],
// [Suffixes], [Direction], [Tolerance] and [AllowExactMatches].
type ForMergeAsOf interface{ mergeAsOf() }

func (On) mergeAsOf()                {}
func (LeftOn) mergeAsOf()            {}
func (RightOn) mergeAsOf()           {}
func (LeftIndex) mergeAsOf()         {}
func (RightIndex) mergeAsOf()        {}
func (By) mergeAsOf()                {}
func (LeftBy) mergeAsOf()            {}
func (RightBy) mergeAsOf()           {}
func (Suffixes) mergeAsOf()          {}
func (Direction) mergeAsOf()         {}
func (Distance) mergeAsOf()          {}
func (AllowExactMatches) mergeAsOf() {}
