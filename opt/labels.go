package opt

// ForResetIndex is [Drop].
type ForResetIndex interface{ resetIndex() }

func (Drop) resetIndex() {}

// ForSort is [Ascending].
type ForSort interface{ sort() }

func (Ascending) sort() {}
