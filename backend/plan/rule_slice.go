package plan

// sliceBelowProject computes columns only for the rows that stay.
func sliceBelowProject(n Node) Node {
	s, p, ok := match[*Slice, *Project](n)
	if !ok {
		return nil
	}
	return p.WithInputs(settle(s.WithInputs(p.Input())))
}

// sliceBelowNumber numbers only the rows that stay, from where they started.
func sliceBelowNumber(n Node) Node {
	s, r, ok := match[*Slice, *RowNumber](n)
	if !ok || s.Start < 0 {
		return nil
	}
	return NewRowNumber(settle(s.WithInputs(r.Input())), r.Name, r.First+int64(s.Start))
}

// sliceParts reads only the parts of a scan that the slice touches.
func sliceParts(n Node) Node {
	s, scan, ok := match[*Slice, *Scan](n)
	if !ok {
		return nil
	}
	total, _ := Rows(scan)
	lo, hi := s.Bounds(total)
	var parts []int
	rows, at, before := scan.Source.Parts(), 0, 0
	for _, part := range scan.Parts {
		if at+rows[part] <= lo {
			before += rows[part]
		} else if at < hi {
			parts = append(parts, part)
		}
		at += rows[part]
	}
	if len(parts) == len(scan.Parts) {
		return nil
	}
	return NewSlice(scan.withParts(parts), lo-before, hi-before)
}
