package opt

// Orient says how JSON lays out a table. Readers find all but OrientIndex by themselves.
type Orient uint8

// The layouts, as pandas names them. Writers default to OrientRecords.
const (
	OrientRecords Orient = iota + 1 // [{"a":1,"b":2}]
	OrientColumns                   // {"a":{"0":1},"b":{"0":2}}
	OrientIndex                     // {"0":{"a":1,"b":2}}
	OrientSplit                     // {"columns":["a","b"],"index":[0],"data":[[1,2]]}
	OrientValues                    // [[1,2]]
)

func (Orient) read()      {}
func (Orient) readJSON()  {}
func (Orient) write()     {}
func (Orient) writeJSON() {}
