package fn

import (
	"fmt"
	"strings"
	"unsafe"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/vec"
)

// Func is a function of one row's values.
type Func struct {
	Name string
	// Shown, unless empty, is the name under which a failing row shows the call, with only its first argument.
	Shown  string
	symbol string // of an infix operator
	// Bind converts args in place to the types that Run takes, and returns the type of the result.
	Bind func(f *Func, args []*Term) (dtype.Type, error)
	Run  func(c *Call) column.Column
	// Needs, if set, returns the rows on which an argument decides the result, or nil for all.
	// A failure of that argument on any other row does not count.
	Needs func(c *Call, arg int) column.Bitmap
	// ReadsText says that the function looks at each text, so that it pays to run it on a dictionary.
	// Unless it Compares, it gets a category as text.
	// If it Compares, it does better by itself on a sorted one.
	ReadsText, Compares bool
	// Infallible says that Run fails on no row, so that a condition with it may be tested before a join drops rows.
	Infallible bool
	// Across is set instead of Run if the value depends on other rows. The front end turns such a call into a plan step.
	Across fmt.Stringer
	// Go is set if Run calls a user's function.
	Go *GoFunc
}

// GoFunc tells one of users' functions from all others in this process.
type GoFunc struct {
	Value unsafe.Pointer
	// Fields, if there are any, name the arguments, which the function takes as one record.
	Fields []string
}

// Family lists functions, so that another process can find them by name.
type Family []*Func

// Define adds f to the family and returns it.
func (all *Family) Define(f *Func) *Func {
	*all = append(*all, f)
	return f
}

// Core is the functions of this package.
var Core = Family{
	Add, Sub, Mul, Div, FloorDiv, Mod, Pow, Neg, Abs, Eq, Ne, Lt, Le, Gt, Ge,
	And, Or, Xor, Not, IsNA, NotNA, FillNA, When, cast, widen, retype, categorize, pack,
}

// Call is one run of a function over a batch.
type Call struct {
	Arena *mem.Arena
	Type  dtype.Type // of the result
	Len   int
	// Args have Len rows, or one row that stands for all.
	Args []*column.Column
	// Failed has the rows without an answer, or is nil. Cause stands between the first one's values and the type, as in "300 does not fit int8".
	Failed column.Bitmap
	Cause  string
	// Err, if set, stands for Cause and the type.
	Err error
	// state lasts while the Call is run on batch after batch.
	state any
}

// State returns what a kernel keeps between the batches of one goroutine, such as a compiled pattern. Start makes it once.
func State[T any](c *Call, start func() T) T {
	if c.state == nil {
		c.state = start()
	}
	return c.state.(T)
}

// Arg returns argument i with Len rows.
func (c *Call) Arg(i int) *column.Column {
	if c.Args[i].Len == c.Len {
		return c.Args[i]
	}
	repeated := vec.Repeat(c.Arena, c.Args[i], c.Len)
	return &repeated
}

// Operand returns argument i with Len rows, or as one row without a bitmap that stands for all.
func (c *Call) Operand(i int) *column.Column {
	if c.Args[i].Valid == nil {
		return c.Args[i]
	}
	return c.Arg(i)
}

// Fail marks a row as having no answer, unless an argument is missing there.
func (c *Call) Fail(row int, cause string) {
	for _, arg := range c.Args {
		if !arg.Has(min(row, arg.Len-1)) {
			return
		}
	}
	if c.Failed == nil {
		c.Failed, c.Cause = vec.NoBits(c.Arena, c.Len), cause
	}
	c.Failed.Set(row)
}

// Refusal is a [Call.Err] that says all by itself, so that the error names no term.
type Refusal struct{ Cause error }

func (r Refusal) Error() string { return r.Cause.Error() }
func (r Refusal) Unwrap() error { return r.Cause }

// Causes of failure.
const (
	Overflows  = "overflows"
	DoesNotFit = "does not fit"
)

// Result returns values as the call's result, missing where valid says so or they are NaN.
func Result[T any](c *Call, values []T, valid column.Bitmap) column.Column {
	out := column.Of(c.Type, values, valid)
	vec.ZeroMissing(&out)
	vec.DropNaN(c.Arena, &out)
	return out
}

// WrongTypes returns the error for arguments that f has no meaning for.
func WrongTypes(f *Func, args []*Term) error {
	described := make([]string, len(args))
	for i, arg := range args {
		described[i] = fmt.Sprintf("%s (%s)", arg, arg.Type)
	}
	err := fmt.Errorf("%w: %s does not take %s", dtype.ErrType, f.Name, strings.Join(described, " and "))
	for i := 0; len(args) == 2 && i < 2; i++ {
		if other := args[1-i].Type; args[i].Weak && args[i].Type == dtype.String && other.IsTemporal() {
			return fmt.Errorf("%w; the text does not spell one value of type %s", err, other)
		}
	}
	return err
}
