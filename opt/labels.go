package opt

// Names names levels of the row labels.
type Names []string

// Keys has a label for each frame of a Concat, which becomes the first level of its rows' labels, or the start of its columns' names.
type Keys []any

// VerifyIntegrity says whether it is an error for two rows to have the same labels.
type VerifyIntegrity bool

// ForResetIndex is [Drop], [Level], [Names] and, for a Series, [Name].
type ForResetIndex interface{ resetIndex() }

func (Drop) resetIndex()  {}
func (Level) resetIndex() {}
func (Names) resetIndex() {}
func (Name) resetIndex()  {}

// ForSort is [Ascending], [IgnoreIndex] and [NAFirst].
type ForSort interface{ sort() }

func (Ascending) sort()   {}
func (IgnoreIndex) sort() {}
func (NAFirst) sort()     {}

// NAFirst says whether missing values sort before the others.
type NAFirst bool

// ForSortIndex is [Ascending], [Level], [Axis] and [IgnoreIndex].
type ForSortIndex interface{ sortIndex() }

func (Ascending) sortIndex()   {}
func (Level) sortIndex()       {}
func (Axis) sortIndex()        {}
func (IgnoreIndex) sortIndex() {}

// ForILoc is [Step].
type ForILoc interface{ iloc() }

func (Step) iloc() {}

// ForXS is [Level].
type ForXS interface{ xs() }

func (Level) xs() {}

// ForDropLabels is [Errors] and [Level].
type ForDropLabels interface{ dropLabels() }

func (Errors) dropLabels() {}
func (Level) dropLabels()  {}

// ForRename is [Errors].
type ForRename interface{ rename() }

func (Errors) rename() {}

// ForReindex is [FillValue], [Direction] and [Level].
type ForReindex interface{ reindex() }

func (Fill) reindex()      {}
func (Direction) reindex() {}
func (Level) reindex()     {}

// ForReindexColumns is [FillValue].
type ForReindexColumns interface{ reindexColumns() }

func (Fill) reindexColumns() {}

// ForArithmetic is [FillValue], [Axis] and [Level].
type ForArithmetic interface{ arithmetic() }

func (Fill) arithmetic()  {}
func (Axis) arithmetic()  {}
func (Level) arithmetic() {}

// ForConcat is [Axis], [Inner] or [Outer], [IgnoreIndex], [Keys], [Names], [Sort] and [VerifyIntegrity].
type ForConcat interface{ concat() }

func (Axis) concat()            {}
func (How) concat()             {}
func (IgnoreIndex) concat()     {}
func (Keys) concat()            {}
func (Names) concat()           {}
func (Sort) concat()            {}
func (VerifyIntegrity) concat() {}
