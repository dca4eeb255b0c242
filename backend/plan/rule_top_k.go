package plan

// topK tells a sort how many rows the slice above it can reach, so that it need not order the rest.
func topK(n Node) Node {
	s, sort, ok := match[*Slice, *Sort](n)
	if !ok || !s.FromStart() || s.Start > 0 && s.Stop >= sort.Limit {
		return nil
	}
	top := NewSort(sort.Input(), sort.Keys, min(s.Stop, sort.Limit))
	if s.Start == 0 {
		return top
	}
	return s.WithInputs(top)
}
