package opt

import "time"

// Unordered says whether results may come as they finish instead of in the order of their inputs.
type Unordered bool

// Slide is the time from the start of one window to that of the next. By default it is their length, so that they tumble.
type Slide time.Duration

// Lateness is how long after a window's end, in event time, its events may still come.
type Lateness time.Duration

// ForParallelMap is [Unordered].
type ForParallelMap interface{ parallelMap() }

func (Unordered) parallelMap() {}

// ForCountWindows is [Step]: the elements from the start of one window to that of the next. By default it is their length.
type ForCountWindows interface{ countWindows() }

func (Step) countWindows() {}

// ForTimeWindows is [Slide], [Lateness] and, to drop events that come too late, [Ignore].
type ForTimeWindows interface{ timeWindows() }

func (Slide) timeWindows()    {}
func (Lateness) timeWindows() {}
func (Errors) timeWindows()   {}
