package opt

// X names the column along a chart's horizontal axis. By default that shows the row labels.
type X string

// Y names the columns that a chart draws. By default it draws all that hold numbers.
type Y []string

// Title is the text above a chart.
type Title string

// AxisLabels are the texts along the horizontal and the vertical axis. An empty one leaves the column's name.
type AxisLabels [2]string

// Size is a chart's width and height in pixels: 800 by 500 by default.
type Size [2]int

// Bins is the number of a histogram's bars. By default there are about 30, between round numbers.
type Bins int

// Stacked says whether a row's bars stand on one another instead of side by side.
type Stacked bool

// Horizontal says whether bars and boxes lie down, which leaves room for long labels.
type Horizontal bool

// ForChart is [X], [Y], [By], [Title], [AxisLabels], [Size], [Bins], [Stacked] and [Horizontal].
type ForChart interface{ chart() }

func (X) chart()          {}
func (Y) chart()          {}
func (By) chart()         {}
func (Title) chart()      {}
func (AxisLabels) chart() {}
func (Size) chart()       {}
func (Bins) chart()       {}
func (Stacked) chart()    {}
func (Horizontal) chart() {}
