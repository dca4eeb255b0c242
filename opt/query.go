package opt

// Locals has the values of the names after @ in a string of Query or Eval: Go values, slices, maps, Series or expressions.
type Locals map[string]any

// ForQuery is [Locals].
type ForQuery interface{ query() }

func (Locals) query() {}
