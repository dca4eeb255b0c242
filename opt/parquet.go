package opt

// ForWriteParquet is an option of the Parquet writer.
type ForWriteParquet interface {
	ForWrite
	writeParquet()
}

// RowGroupSize is how many rows each row group of a Parquet file has. By default it is 262,144, or fewer if they would take more than about 64 MB.
type RowGroupSize int

// PartitionCols makes the path a folder of Parquet or Arrow files, with a level of folders such as year=2024 for each of these columns.
// If the folder holds such files already, the write needs [Append] or [Replace].
type PartitionCols []string

func (RowGroupSize) write()        {}
func (RowGroupSize) writeParquet() {}
func (PartitionCols) write()       {}
func (IfExists) write()            {}
func (UseCols) writeParquet()      {}
func (Compression) writeParquet()  {}
func (WithIndex) writeParquet()    {}
