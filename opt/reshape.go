package opt

// Index names the columns whose values label the rows of a pivot.
type Index []string

// Columns names the columns whose values become columns.
type Columns []string

// Values names the columns that fill the cells of a pivot.
type Values []string

// AggFunc names aggregates as pandas does: "mean", "sum", "count", "size", "nunique" and so on.
type AggFunc []string

// Margins says whether a table gets a last row and column over all the others.
type Margins bool

// MarginsName is their name: "All" by default.
type MarginsName string

// IDVars names the columns that Melt repeats.
type IDVars []string

// ValueVars names the columns that Melt turns into rows.
type ValueVars []string

// VarName is the name of Melt's column of names.
type VarName string

// ValueName is the name of Melt's column of values.
type ValueName string

// Prefix starts the names of dummies: one for all columns, or one for each.
type Prefix []string

// PrefixSep stands between a [Prefix] and a value: "_" by default.
type PrefixSep string

// DummyNA says whether missing values get a dummy too.
type DummyNA bool

// DropFirst says whether each column's first dummy is left out.
type DropFirst bool

// ForMelt is [IDVars], [ValueVars], [VarName], [ValueName] and [IgnoreIndex], which is true by default.
type ForMelt interface{ melt() }

func (IDVars) melt()      {}
func (ValueVars) melt()   {}
func (VarName) melt()     {}
func (ValueName) melt()   {}
func (IgnoreIndex) melt() {}

// ForStack is [DropNA].
type ForStack interface{ stack() }

func (DropNA) stack() {}

// ForUnstack is [Level], [FillValue] and [Sort].
type ForUnstack interface{ unstack() }

func (Level) unstack() {}
func (Fill) unstack()  {}
func (Sort) unstack()  {}

// ForPivot is [Index], [Columns] and [Values].
type ForPivot interface{ pivot() }

func (Index) pivot()   {}
func (Columns) pivot() {}
func (Values) pivot()  {}

// ForPivotTable is [Index], [Columns], [Values], [AggFunc], [FillValue], [Margins] and [MarginsName].
type ForPivotTable interface{ pivotTable() }

func (Index) pivotTable()       {}
func (Columns) pivotTable()     {}
func (Values) pivotTable()      {}
func (AggFunc) pivotTable()     {}
func (Fill) pivotTable()        {}
func (Margins) pivotTable()     {}
func (MarginsName) pivotTable() {}

// ForCrosstab is [Margins], [MarginsName], [Normalize] and [Axis].
type ForCrosstab interface{ crosstab() }

func (Margins) crosstab()     {}
func (MarginsName) crosstab() {}
func (Normalize) crosstab()   {}
func (Axis) crosstab()        {}

// ForGetDummies is [Columns], [Prefix], [PrefixSep], [DummyNA], [DropFirst] and [DType].
type ForGetDummies interface{ getDummies() }

func (Columns) getDummies()   {}
func (Prefix) getDummies()    {}
func (PrefixSep) getDummies() {}
func (DummyNA) getDummies()   {}
func (DropFirst) getDummies() {}
func (DType) getDummies()     {}
