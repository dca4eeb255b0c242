package nested

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/internal/fn"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/vec"
	"github.com/quolldf/quoll/opt"
)

// Cuttable returns x as the type that it is cut in, unless the edges need a wider one.
func Cuttable(x *fn.Term) (*fn.Term, error) {
	switch t := x.Type; {
	case t == dtype.Date:
		return fn.Cast(x, dtype.Timestamp(dtype.Second, ""))
	case t.IsTemporal():
		return x, nil
	case t.IsInteger() && t != dtype.Uint64, t == dtype.Bool, t == dtype.Null:
		return fn.Cast(x, dtype.Int64)
	case t.IsNumeric():
		return fn.Cast(x, dtype.Float64)
	}
	return nil, fmt.Errorf("%w: only numbers and times can be cut into bins, but %s is %s", dtype.ErrType, x, x.Type)
}

// Cut returns the bin of x among edges, which are a list literal.
func Cut(x, list *fn.Term, options []opt.ForCut) (*fn.Term, error) {
	closed := option.Or(options, opt.ClosedRight)
	if closed != opt.ClosedLeft && closed != opt.ClosedRight {
		return nil, errors.New("bins are either ClosedLeft or ClosedRight")
	}
	x, err := Cuttable(x)
	if err != nil {
		return nil, err
	}
	edges, err := edgesFor(x.Type, list, bool(option.Get[opt.DropDuplicateEdges](options)))
	if err != nil {
		return nil, err
	}
	common, ok := fn.Common(x.Type, edges.Type)
	if !ok {
		return nil, fmt.Errorf("%w: edges of type %s cannot cut %s (%s)", dtype.ErrType, edges.Type, x, x.Type)
	}
	compared, err := convertedEdges(edges, common)
	if err != nil {
		return nil, err
	}
	right, lowest := closed == opt.ClosedRight, bool(option.Get[opt.IncludeLowest](options))
	codes := binOf(fn.Converted(x, common), &compared, right, lowest)
	if option.Get[opt.Codes](options) {
		return fn.Converted(codes, dtype.Int64), nil
	}
	ordered := bool(option.Or(options, opt.Ordered(true)))
	labels, given := option.Find[opt.Labels](options)
	switch precision := int(option.Or(options, opt.Precision(3))); {
	case precision < 0 || precision > 100:
		return nil, fmt.Errorf("the precision must be 0 to 100, not %d", precision)
	case !given:
		labels = intervals(spellEdges(edges, precision, right && lowest), right)
	case len(labels) != edges.Len-1:
		return nil, fmt.Errorf("%d labels for %d bins", len(labels), edges.Len-1)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(labels)))
	switch {
	case len(distinct) == len(labels):
		return fn.Retyped(codes, Category(labels, ordered)), nil
	case ordered:
		return nil, errors.New("the labels of ordered bins must be distinct; with opt.Ordered(false) they may repeat")
	}
	each := fn.Converted(listLiteral(vec.OfTexts(dtype.String, labels, nil)), dtype.List(dtype.Category(distinct...)))
	return fn.Apply(Get, each, codes)
}

func convertedEdges(edges column.Column, to dtype.Type) (column.Column, error) {
	list, err := fn.Cast(listLiteral(edges), dtype.List(to))
	if err != nil || list.Value == nil {
		return edges, fmt.Errorf("%w: the edges %s are not all values of type %s", dtype.ErrType, listLiteral(edges), to)
	}
	return vec.Clone(&list.Value.Children[0]), nil
}

// edgesFor returns a list's rising values as int64, float64 or times, to cut values of type t.
func edgesFor(t dtype.Type, list *fn.Term, dropDuplicates bool) (edges column.Column, err error) {
	if list.Value == nil || !list.Type.IsList() {
		return edges, fmt.Errorf("the edges must be a slice, but %s is %s; a Series' Cut takes a number of bins", list, list.Type)
	}
	if edges = list.Value.Elements(); edges.Len < 2 || edges.Missing() > 0 {
		return edges, fmt.Errorf("bins need at least two edges, none of them missing, but have %s", list)
	}
	var to dtype.Type
	switch from := edges.Type; {
	case from == dtype.String && t.Kind() == dtype.KindTimestamp:
		to = dtype.Timestamp(max(t.Unit(), dtype.Microsecond), t.Zone())
	case from == dtype.String && t.IsTemporal():
		to = dtype.Duration(max(t.Unit(), dtype.Microsecond))
	case from.Kind() == dtype.KindTimestamp && from.Zone() == "": // a time.Time in UTC is an instant too
		to = dtype.Timestamp(from.Unit(), t.Zone())
		edges.Type = to
	default:
		cuttable, err := Cuttable(fn.Column(dtype.Field{Name: "each edge", Type: from}))
		if err != nil {
			return edges, fmt.Errorf("%w: edges of type %s cannot cut values of type %s", dtype.ErrType, from, t)
		}
		to = cuttable.Type
	}
	if edges, err = convertedEdges(edges, to); err != nil {
		return edges, err
	}
	if to == dtype.Float64 {
		return rising(to, column.Values[float64](&edges), list, dropDuplicates)
	}
	return rising(to, column.Values[int64](&edges), list, dropDuplicates)
}

func rising[T cmp.Ordered](t dtype.Type, edges []T, list *fn.Term, dropDuplicates bool) (_ column.Column, err error) {
	switch distinct := slices.Compact(slices.Clone(edges)); {
	case !slices.IsSorted(edges):
		err = fmt.Errorf("the edges %s must rise", list)
	case len(distinct) == len(edges) || len(edges) == 2:
	case !dropDuplicates:
		err = fmt.Errorf("the edges %s must be distinct; opt.DropDuplicateEdges(true) drops the repeats", list)
	case len(distinct) < 2:
		err = fmt.Errorf("the edges %s are all the same, which leaves no bin", list)
	default:
		edges = distinct
	}
	return column.Of(t, edges, nil), err
}
