package plan

// filterBelowProject computes columns only for the rows that stay. Terms look at one row, so their values are the same.
func filterBelowProject(n Node) Node {
	f, p, ok := match[*Filter, *Project](n)
	if !ok {
		return nil
	}
	return p.WithInputs(settle(NewFilter(p.Input(), p.inline(f.Conditions)...)))
}

// filterBelowSort drops rows before sorting them. Sorts are stable, so those that stay keep their order.
func filterBelowSort(n Node) Node {
	f, s, ok := match[*Filter, *Sort](n)
	if !ok || s.Limit != End {
		return nil
	}
	return s.WithInputs(settle(f.WithInputs(s.Input())))
}

// filterable is a step that can take over some of a filter above it. It is as a [rule] for that filter.
type filterable interface{ filtered(f *Filter) Node }

func filterIntoInput(n Node) Node {
	if input, ok := n.Inputs()[0].(filterable); ok {
		return input.filtered(n.(*Filter))
	}
	return nil
}
