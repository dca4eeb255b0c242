package opt

// Case says whether capitals differ from small letters, as by default.
type Case bool

// NA is a test's answer for missing text. The default is false.
type NA bool

// ForPattern is [Case].
type ForPattern interface{ pattern() }

func (Case) pattern() {}

// ForMatch is [Case] and [NA].
type ForMatch interface{ match() }

func (Case) match() {}
func (NA) match()   {}

// ForContains is [Regex], which is true by default, [Case] and [NA].
type ForContains interface{ contains() }

func (Regex) contains() {}
func (Case) contains()  {}
func (NA) contains()    {}

// ForStrReplace is [Regex], which is false by default, [Case] and [N].
type ForStrReplace interface{ strReplace() }

func (Regex) strReplace() {}
func (Case) strReplace()  {}
func (N) strReplace()     {}

// ForSplit is [N] and [Regex]. By default a separator of more than one character is a regular expression.
type ForSplit interface{ split() }

func (N) split()     {}
func (Regex) split() {}

// ForRSplit is [N].
type ForRSplit interface {
	ForSplit
	rSplit()
}

func (N) rSplit() {}

// FillChar is the character to pad with. The default is a space.
type FillChar rune

// ForPad is [FillChar].
type ForPad interface{ pad() }

func (FillChar) pad() {}

// Step is the distance between the rows or characters that a slice keeps. If it is negative they come backwards.
type Step int

// ForStrSlice is [Step].
type ForStrSlice interface{ strSlice() }

func (Step) strSlice() {}
