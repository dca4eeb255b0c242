package opt

// ForGroupBy is [Sort] and [DropNA], both true by default, and [NumericOnly].
type ForGroupBy interface{ groupBy() }

func (Sort) groupBy()        {}
func (DropNA) groupBy()      {}
func (NumericOnly) groupBy() {}
