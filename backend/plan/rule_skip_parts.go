package plan

import (
	"slices"

	"github.com/quolldf/quoll/internal/fn"
)

// skipParts leaves out the parts of a scan whose summaries show that a condition holds for none of their rows.
func skipParts(n Node) Node {
	f, scan, ok := match[*Filter, *Scan](n)
	if !ok {
		return nil
	}
	parts := slices.DeleteFunc(slices.Clone(scan.Parts), func(part int) bool {
		p := partTest{scan: scan, part: part}
		return slices.ContainsFunc(f.Conditions, p.never)
	})
	if len(parts) == len(scan.Parts) {
		return nil
	}
	return f.WithInputs(scan.withParts(parts))
}

type partTest struct {
	scan    *Scan
	part    int
	visited int
}

// never reports whether a condition is certain not to be true on any row of the part.
func (p *partTest) never(t *fn.Term) bool {
	const patience = 1000 // terms share arguments, so a full walk could take exponential time
	if p.visited++; p.visited > patience {
		return false
	}
	switch t.Func {
	case nil:
		return t.Value != nil && !isTrue(t)
	case fn.And:
		return p.never(t.Args[0]) || p.never(t.Args[1])
	case fn.Or:
		return p.never(t.Args[0]) && p.never(t.Args[1])
	case fn.IsNA:
		return p.summary(t.Args[0]).AllPresent
	case fn.NotNA:
		return p.summary(t.Args[0]).AllMissing
	}
	op, operand, limit := comparison(t)
	if op == nil {
		return false
	}
	s := p.summary(operand)
	if s.AllMissing || s.Range.Len == 0 {
		return s.AllMissing && op != fn.Ne
	}
	// holds compares one end of the range with the limit.
	holds := func(end int, op *fn.Func) bool {
		bound := fn.Substitute([]*fn.Term{operand}, func(string) *fn.Term { return fn.Literal(s.Range.Slice(end, end+1)) })
		answer, err := fn.Apply(op, bound[0], limit.Strong())
		return err == nil && isTrue(answer)
	}
	const least, greatest = 0, 1
	switch op {
	case fn.Gt:
		return holds(greatest, fn.Le)
	case fn.Ge:
		return holds(greatest, fn.Lt)
	case fn.Lt:
		return holds(least, fn.Ge)
	case fn.Le:
		return holds(least, fn.Gt)
	case fn.Eq:
		return holds(least, fn.Gt) || holds(greatest, fn.Lt)
	}
	return s.AllPresent && holds(least, fn.Eq) && holds(greatest, fn.Eq)
}

// comparison returns the parts of a comparison with a constant, as if that stood on the right, or nil.
func comparison(t *fn.Term) (op *fn.Func, operand, limit *fn.Term) {
	switch mirror := mirrored[t.Func]; {
	case mirror != nil && t.Args[1].Value != nil:
		return t.Func, t.Args[0], t.Args[1]
	case mirror != nil && t.Args[0].Value != nil:
		return mirror, t.Args[1], t.Args[0]
	}
	return nil, nil, nil
}

var mirrored = map[*fn.Func]*fn.Func{fn.Eq: fn.Eq, fn.Ne: fn.Ne, fn.Lt: fn.Gt, fn.Gt: fn.Lt, fn.Le: fn.Ge, fn.Ge: fn.Le}

func isTrue(t *fn.Term) bool { return t.Value != nil && t.Value.Bits().Get(0) }

// summary describes the column that t reads, as it is or through casts that keep its order.
func (p *partTest) summary(t *fn.Term) Summary {
	for fn.KeepsOrder(t) {
		t = t.Args[0]
	}
	if !t.IsColumn() || t.Name == p.scan.Position && t.Name != "" {
		return Summary{}
	}
	return p.scan.Source.Summary(p.part, p.scan.Columns[p.scan.schema.Index(t.Name)])
}
