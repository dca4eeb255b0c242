package plan

import "slices"

// Shared marks work that several steps read. A backend runs it once, and no rule moves work across it.
type Shared struct {
	unary
	// What its readers need, gathered as they are optimized.
	read    needs
	ordered bool
}

// WithInputs returns a mark over another input.
func (*Shared) WithInputs(inputs ...Node) Node {
	return &Shared{unary: over(inputs[0], inputs[0].Schema()), read: make(needs, len(inputs[0].Schema().Fields))}
}

func (*Shared) String() string { return "Shared" }

// pruned hides the columns that this reader does not need, since they are gone if no other needs them.
func (s *Shared) pruned(need needs, ordered bool) Node {
	if s.note(need, ordered); need.all() {
		return s
	}
	return selecting(s, needed(s.schema.Fields, need))
}

func (s *Shared) note(need needs, ordered bool) {
	for i := range need {
		s.read[i] = s.read[i] || need[i]
	}
	s.ordered = s.ordered || ordered
}

// optimize runs after all readers have been optimized.
func (s *Shared) optimize() {
	input := optimized(narrow(s.Input(), s.read, s.ordered), s.ordered)
	s.unary = over(input, input.Schema())
}

// markShared puts a [Shared] over all costly work that is reached twice, and returns the marks, readers first.
// Row-by-row work is cheaper to repeat than to keep, but plans that run together read their files once.
func markShared(plans []Node) (marks []*Shared) {
	uses, marked := map[Node]int{}, map[Node]Node{}
	kept := func(n Node) bool { return costly(n) || len(plans) > 1 && scans(n) }
	var count, mark func(n Node) Node
	count = func(n Node) Node {
		if uses[n]++; uses[n] == 1 || !kept(n) {
			mapInputs(n, count)
		}
		return n
	}
	mark = func(n Node) Node {
		if marked[n] == nil {
			if marked[n] = mapInputs(n, mark); uses[n] > 1 && kept(n) {
				marked[n] = new(Shared).WithInputs(marked[n])
				marks = append(marks, marked[n].(*Shared))
			}
		}
		return marked[n]
	}
	for _, p := range plans {
		count(p)
	}
	for i, p := range plans {
		plans[i] = mark(p)
	}
	slices.Reverse(marks)
	return marks
}

func costly(n Node) bool {
	switch n.(type) {
	case *Project, *RowNumber, *Slice:
		return false
	case *Filter:
		return filtersJoin(n) // a mark between them would hide from the join what may be its keys
	}
	return len(n.Inputs()) > 0
}

// scans reports whether n is a scan, or a filter of one, which can still skip its parts below a mark.
func scans(n Node) bool {
	switch n.(type) {
	case *Scan:
		return true
	case *Filter:
		_, found := rowsBelow(n).(*Scan)
		return found
	}
	return false
}

func filtersJoin(n Node) bool {
	_, found := rowsBelow(n).(*Join)
	return found
}

// rowsBelow returns what some row-by-row steps read, if they are not too many.
func rowsBelow(n Node) Node {
	const deepest = 15
	for range deepest {
		switch n.(type) {
		case *Project, *Filter, *RowNumber:
			n = n.Inputs()[0]
		}
	}
	return n
}

// branches reports whether any step has more than one input.
func branches(n Node) bool {
	for len(n.Inputs()) == 1 {
		n = n.Inputs()[0]
	}
	return len(n.Inputs()) > 1
}
