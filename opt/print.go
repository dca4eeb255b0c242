package opt

import "io"

// ForShow is [Rows], [Width], [Truncate] and [To].
type ForShow interface{ show() }

// ForHTML is [Rows].
type ForHTML interface{ html() }

func (Rows) html() {}

// ForPrint is [To].
type ForPrint interface{ print() }

func (Output) print() {}

// Rows is the most rows that Show prints, or HTML returns: 20 by default.
type Rows int

// Truncate is the width to which Show cuts cells: 20 by default, and 0 for none.
type Truncate int

// Output is what [To] returns.
type Output struct{ Writer io.Writer }

// To prints to w instead of standard output.
func To(w io.Writer) Output { return Output{w} }

func (Rows) show()     {}
func (Truncate) show() {}
func (Output) show()   {}

// Width is the most characters in a line that Show prints: by default those of the terminal, if it prints to one.
type Width int

func (Width) show() {}
