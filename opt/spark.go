package opt

// ForReadSpark is [SparkOptions].
type ForReadSpark interface{ readSpark() }

// ForWriteSpark is [IfExists], [PartitionCols], [SparkOptions] and [TableFormat].
type ForWriteSpark interface{ writeSpark() }

// SparkOptions are those of one of Spark's formats, such as {"header": "true"} for csv.
type SparkOptions map[string]string

// TableFormat is the format of a table that Spark creates. The default is the server's.
type TableFormat string

func (SparkOptions) readSpark() {}

func (IfExists) writeSpark()      {}
func (PartitionCols) writeSpark() {}
func (SparkOptions) writeSpark()  {}
func (TableFormat) writeSpark()   {}
