package opt

import "github.com/quolldf/quoll/dtype"

// ForRead is an option of any format's reader. Calls that go by a file's extension take these, and refuse one that the format lacks.
type ForRead interface{ read() }

// ForReadCSV is an option of the CSV reader.
type ForReadCSV interface {
	ForRead
	readCSV()
}

// ForReadJSON is an option of the JSON reader.
type ForReadJSON interface {
	ForRead
	readJSON()
}

// ForEveryRead is an option that all readers take.
type ForEveryRead interface {
	ForReadCSV
	ForReadJSON
	ForReadExcel
	everyRead()
}

// ForWrite is to writers what [ForRead] is to readers.
type ForWrite interface{ write() }

// ForWriteCSV is an option of the CSV writer.
type ForWriteCSV interface {
	ForWrite
	writeCSV()
}

// ForWriteJSON is an option of the JSON writer.
type ForWriteJSON interface {
	ForWrite
	writeJSON()
}

// ForWriteMarkup is an option of the Markdown and HTML writers.
type ForWriteMarkup interface {
	ForWrite
	writeMarkup()
}

// ForEveryWrite is an option that all writers take.
type ForEveryWrite interface {
	ForWriteCSV
	ForWriteJSON
	ForWriteMarkup
	ForWriteParquet
	ForWriteExcel
	everyWrite()
}

// ForEveryFile is an option that all readers and writers take.
type ForEveryFile interface {
	ForEveryRead
	ForEveryWrite
}

// UseCols names the columns to read, which keep the file's order, or to write, in this order.
type UseCols []string

// IndexCol names the columns of a file that become the index.
type IndexCol []string

// NRows is the most rows to read.
type NRows int

// WithIndex says whether to write the index. By default its named levels are written, and row numbers are not.
type WithIndex bool

// Types declares the types of some columns of a text file. The others are found from all their values.
type Types map[string]dtype.Type

// NARep is what to write for a missing value.
type NARep string

// FloatFormat is how to write floats, as a verb of package fmt: "%.2f".
type FloatFormat string

// Encoding names a text file's encoding, as web browsers do: "windows-1252", "shift_jis". The default is UTF-8,
// or what a byte order mark says. Writing "utf-8-sig" or "utf-16" starts the file with such a mark.
type Encoding string

// Compression says how a whole file is packed. By default its extension does: .gz or .zst.
// In writing Parquet (Snappy by default) or Arrow (uncompressed by default), it is the codec within the file.
type Compression uint8

// The compressions.
const (
	Uncompressed Compression = iota + 1
	Gzip
	Zstd
	Snappy
	LZ4
)

// MaxDecompressed is the most bytes that a file may decompress to. The default is 1 GiB or 250 times its size, whichever is more.
type MaxDecompressed int64

func (UseCols) read()        {}
func (UseCols) readCSV()     {}
func (UseCols) readJSON()    {}
func (UseCols) everyRead()   {}
func (UseCols) write()       {}
func (UseCols) writeCSV()    {}
func (UseCols) writeJSON()   {}
func (UseCols) writeMarkup() {}
func (UseCols) everyWrite()  {}

func (Compression) read()        {}
func (Compression) readCSV()     {}
func (Compression) readJSON()    {}
func (Compression) everyRead()   {}
func (Compression) write()       {}
func (Compression) writeCSV()    {}
func (Compression) writeJSON()   {}
func (Compression) writeMarkup() {}
func (Compression) everyWrite()  {}

func (IndexCol) read()      {}
func (IndexCol) readCSV()   {}
func (IndexCol) readJSON()  {}
func (IndexCol) everyRead() {}

func (NRows) read()      {}
func (NRows) readCSV()   {}
func (NRows) readJSON()  {}
func (NRows) everyRead() {}

func (MaxDecompressed) read()      {}
func (MaxDecompressed) readCSV()   {}
func (MaxDecompressed) readJSON()  {}
func (MaxDecompressed) everyRead() {}

func (WithIndex) write()       {}
func (WithIndex) writeCSV()    {}
func (WithIndex) writeJSON()   {}
func (WithIndex) writeMarkup() {}
func (WithIndex) everyWrite()  {}

func (Types) read()     {}
func (Types) readCSV()  {}
func (Types) readJSON() {}

func (NARep) write()       {}
func (NARep) writeCSV()    {}
func (NARep) writeMarkup() {}

func (FloatFormat) write()       {}
func (FloatFormat) writeCSV()    {}
func (FloatFormat) writeMarkup() {}

func (Encoding) read()     {}
func (Encoding) readCSV()  {}
func (Encoding) readJSON() {}
func (Encoding) write()    {}
func (Encoding) writeCSV() {}

// ParseDates names the columns of a text file that hold dates or times, in any usual spelling or in a [Format].
// [DayFirst] settles dates such as 01/02/2024 where no value shows the order.
type ParseDates []string

// InferDates says whether each text column whose values are all plainly dates or times becomes such a column.
// Formats that have types of their own take it and change nothing.
type InferDates bool

func (ParseDates) read()     {}
func (ParseDates) readCSV()  {}
func (ParseDates) readJSON() {}

func (Format) read()     {}
func (Format) readCSV()  {}
func (Format) readJSON() {}

func (DayFirst) read()     {}
func (DayFirst) readCSV()  {}
func (DayFirst) readJSON() {}

func (InferDates) read()      {}
func (InferDates) readCSV()   {}
func (InferDates) readJSON()  {}
func (InferDates) everyRead() {}
