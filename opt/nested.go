package opt

// Along names further columns to explode in step with the first. In each row their lists must be equally long.
type Along []string

// ForExplode is [Along] and [IgnoreIndex].
type ForExplode interface{ explode() }

func (Along) explode()       {}
func (IgnoreIndex) explode() {}

// Labels names the bins, in place of their intervals.
type Labels []string

// Codes says whether bins are numbers from zero instead of categories. It is pandas' labels=False.
type Codes bool

// Precision is the fewest digits after the point, 3 by default, with which intervals are spelled.
type Precision int

// IncludeLowest says whether the first bin also holds its left edge.
type IncludeLowest bool

// DropDuplicateEdges says whether an edge that repeats is dropped instead of being an error. It is pandas' duplicates="drop".
type DropDuplicateEdges bool

// Ordered says whether categories have an order.
type Ordered bool

// ForQCut is [Labels], [Codes], [Precision] and [DropDuplicateEdges].
type ForQCut interface {
	ForCut
	qCut()
}

func (Labels) qCut()             {}
func (Codes) qCut()              {}
func (Precision) qCut()          {}
func (DropDuplicateEdges) qCut() {}

// ForCut is [ForQCut], [IncludeLowest], [Ordered], which is true by default, and [Closed]: ClosedLeft is pandas' right=False.
type ForCut interface{ cut() }

func (Labels) cut()             {}
func (Codes) cut()              {}
func (Precision) cut()          {}
func (DropDuplicateEdges) cut() {}
func (IncludeLowest) cut()      {}
func (Ordered) cut()            {}
func (Closed) cut()             {}
