package expr

import (
	"github.com/quolldf/quoll/internal/ast"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/fn/nested"
)

// ListOf is the list of some values of one row, in their common type.
func ListOf(values ...any) Expr {
	return Expr(ast.Call(nested.ListOf, opened(eachOf(values, Lit))...))
}

// StructOf is the struct with a field for each expression, under its name. See [Expr.As].
func StructOf(fields ...Expr) Expr {
	names := eachOf(opened(fields), ast.Expr.Name)
	return Expr(ast.Computed(func(_ ast.Scope, args []*fn.Term) (*fn.Term, error) { return nested.StructOf(names, args) }, opened(fields)...))
}

// Struct has the functions of structs.
type Struct struct{ e Expr }

// Struct returns the functions of e as a struct.
func (e Expr) Struct() Struct { return Struct{e} }

// Field is one field, under its own name. It is missing where the struct is.
func (s Struct) Field(name string) Expr {
	return s.e.fromTerm(func(x *fn.Term) (*fn.Term, error) { return nested.Field(x, name) }).As(name)
}

// fromTerm returns what build makes of e once its type is known.
func (e Expr) fromTerm(build func(x *fn.Term) (*fn.Term, error)) Expr {
	return Expr(ast.Computed(func(_ ast.Scope, args []*fn.Term) (*fn.Term, error) { return build(args[0]) }, ast.Expr(e)))
}
