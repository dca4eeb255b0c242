package opt

import "io"

// ForShow is [Rows], [Truncate] and [To].
type ForShow interface{ show() }

// Rows is the most rows that Show prints: 20 by default.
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
