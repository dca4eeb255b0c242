// Package syntax parses SQL text into a tree. It knows no tables, types or functions.
package syntax

import "slices"

// Span is where something stands in the text, in bytes.
type Span struct{ At, End int }

// Name is an identifier without its quotes. An absent one has an empty span.
type Name struct {
	Span
	Text string
}

// Given reports whether the name was written.
func (n Name) Given() bool { return n.End > 0 }

// Verb says what a statement does.
type Verb uint8

// The verbs.
const (
	Run Verb = iota
	Explain
	ExplainAnalyze
	Describe
	CreateView
	DropView
	ShowTables
)

// Statement is one whole statement.
type Statement struct {
	Span
	Verb  Verb
	Query *Query
	// View is what CreateView and DropView name. Lenient says that it has OR REPLACE or IF EXISTS.
	View    Alias
	Lenient bool
	// Positions is how many positional parameters the statement takes.
	Positions int
}

// Alias names a table, and perhaps its columns.
type Alias struct {
	Name
	Columns []Name
}

// Query is a body with what may surround it.
type Query struct {
	Span
	With          []CTE
	Body          Body
	Order         []SortKey
	Limit, Offset *Expr
	height        int
}

// CTE is one entry of WITH.
type CTE struct {
	Alias
	Query *Query
}

// Body is a [Select], [SetOperation], [Values] or [Query].
type Body interface{ body() }

func (*Select) body()       {}
func (*SetOperation) body() {}
func (*Values) body()       {}
func (*Query) body()        {}

// SetOperation is UNION, INTERSECT or EXCEPT. A run of one operator is a single operation, applied from the left.
type SetOperation struct {
	Span
	Operator string
	All      bool
	Inputs   []Body
}

// Values is rows written out.
type Values struct{ Rows []*Expr }

// Select is a SELECT up to its ORDER BY.
type Select struct {
	Span
	Distinct               bool
	Items                  []Item
	From                   Table
	Where, Having, Qualify *Expr
	// GroupBy has each grouping set. A key that several sets have is one pointer.
	GroupBy    [][]*Expr
	GroupByAll bool
	Windows    []NamedWindow
}

// Item is one entry of a select list.
type Item struct {
	*Expr
	Alias Name
	// Except has the columns that a star leaves out.
	Except []Name
}

// SortKey is one entry of ORDER BY.
type SortKey struct {
	*Expr
	Descending, NullsFirst bool
}

// Table is a [Source] or a [Join].
type Table interface{ table() }

func (*Source) table() {}
func (*Join) table()   {}

// Source is a named table, a file, a query or a table function.
type Source struct {
	Name    Name
	IsFile  bool
	Query   *Query
	Call    *Expr
	Lateral bool
	Alias   Alias
}

// JoinKind says which rows a join keeps.
type JoinKind uint8

// The kinds. A cross join is an inner join without a condition.
const (
	Inner JoinKind = iota
	Left
	Right
	Full
	Semi
	Anti
)

// Join is two tables and what pairs their rows.
type Join struct {
	Span
	Kind        JoinKind
	Left, Right Table
	On          *Expr
	Using       []Name
	Natural     bool
}

// Kind says what an expression is.
type Kind uint8

// The kinds, with the fields that they use.
const (
	Column    Kind = iota // Path
	Star                  // Path
	Null                  //
	Bool                  // Text
	Number                // Text
	String                // Text
	Parameter             // Text is a name, or a position from 1
	Interval              // Text is a unit in the singular, Args the amount
	Operator              // Text, Args
	Call                  // Text in lower case, Args, Clauses
	Case                  // Args: condition and value in pairs, then the rest
	Cast                  // Args, Type; Text is "cast" or "try_cast"
	Field                 // Args, Path
	Row                   // Args
	Scalar                // Query
	Exists                // Query
	In                    // Args, Query
	Any                   // Text is a comparison, Args, Query
	All                   // likewise
)

// Expr is an expression.
type Expr struct {
	Span
	Kind  Kind
	Text  string
	Path  []Name
	Args  []*Expr
	Query *Query
	Type  *Type
	*Clauses
	height int
}

// Clauses is what a call may have besides its arguments.
type Clauses struct {
	Distinct, IgnoreNulls bool
	Order                 []SortKey
	// Within says that Order comes from WITHIN GROUP.
	Within bool
	Filter *Expr
	Over   *Window
}

// Type is a type's name in lower case, with its numbers.
type Type struct {
	Name
	Numbers []int
}

// NamedWindow is one entry of WINDOW.
type NamedWindow struct {
	Name
	*Window
}

// Window is what follows OVER.
type Window struct {
	Base      Name
	Partition []*Expr
	Order     []SortKey
	Frame     *Frame
}

// Frame is the rows of a partition that a window function sees.
type Frame struct {
	Span
	Range      bool
	Start, End Bound
}

// Bound is one end of a frame.
type Bound struct {
	// Side is -1 for PRECEDING, 0 for CURRENT ROW and 1 for FOLLOWING.
	Side int
	// Offset is nil for UNBOUNDED and CURRENT ROW.
	Offset *Expr
}

// Parts returns the expressions directly within e, but not those of a subquery.
func (e *Expr) Parts() []*Expr {
	if e.Clauses == nil {
		return e.Args
	}
	parts := slices.Concat(e.Args, KeysOf(e.Order))
	if e.Filter != nil {
		parts = append(parts, e.Filter)
	}
	if e.Over != nil {
		parts = append(parts, e.Over.Parts()...)
	}
	return parts
}

// Parts returns the window's keys.
func (w *Window) Parts() []*Expr { return append(KeysOf(w.Order), w.Partition...) }

// KeysOf returns the expressions of an ORDER BY.
func KeysOf(order []SortKey) (keys []*Expr) {
	for _, key := range order {
		keys = append(keys, key.Expr)
	}
	return keys
}
