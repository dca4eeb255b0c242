package opt

// ForReadSQL is an option of database.Read.
type ForReadSQL interface{ readSQL() }

// ForWriteSQL is an option of database.Write.
type ForWriteSQL interface{ writeSQL() }

// Params are the values of a query's placeholders, as database/sql takes them.
type Params []any

// Schema names the schema that holds a table. The default is the connection's.
type Schema string

// IfExists says what to do with a table that is already there, in a database, in Spark or as a folder of files. By default that is an error.
type IfExists uint8

// The choices.
const (
	// Append adds the rows.
	Append IfExists = iota + 1
	// Replace drops the table and creates it anew.
	Replace
)

// UpsertOn names the key by which rows are added or, if the table has their key, updated. It needs a unique index.
type UpsertOn []string

func (Params) readSQL()   {}
func (IndexCol) readSQL() {}
func (Types) readSQL()    {}

func (Schema) writeSQL()    {}
func (IfExists) writeSQL()  {}
func (UpsertOn) writeSQL()  {}
func (WithIndex) writeSQL() {}
