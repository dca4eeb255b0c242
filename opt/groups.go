package opt

// ForGroupBy is [Sort], [DropNA], [AsIndex], [Observed] and [GroupKeys], all true by default, and [NumericOnly].
type ForGroupBy interface{ groupBy() }

// AsIndex says whether the keys of groups become the result's labels, or its first columns.
type AsIndex bool

// Observed says whether there are groups only for the categories that have rows, or for all.
type Observed bool

// GroupKeys says whether Apply puts each group's keys before the labels of its result.
type GroupKeys bool

func (Sort) groupBy()        {}
func (DropNA) groupBy()      {}
func (NumericOnly) groupBy() {}
func (AsIndex) groupBy()     {}
func (Observed) groupBy()    {}
func (GroupKeys) groupBy()   {}
