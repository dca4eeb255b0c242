package opt

// ForReadExcel is an option of the xlsx reader.
type ForReadExcel interface {
	ForRead
	readExcel()
}

// ForWriteExcel is an option of the xlsx writer.
type ForWriteExcel interface {
	ForWrite
	writeExcel()
}

// SheetName names the sheet to read or write. By default the first visible sheet with cells is read, and Sheet1 is written.
type SheetName string

// SheetIndex is the position of the sheet to read, from 0.
type SheetIndex int

func (SheetName) read()  {}
func (SheetIndex) read() {}

func (SheetName) write() {}

func (SheetName) readExcel()       {}
func (SheetIndex) readExcel()      {}
func (UseCols) readExcel()         {}
func (IndexCol) readExcel()        {}
func (NRows) readExcel()           {}
func (Compression) readExcel()     {}
func (MaxDecompressed) readExcel() {}
func (Types) readExcel()           {}
func (ParseDates) readExcel()      {}
func (InferDates) readExcel()      {}
func (Format) readExcel()          {}
func (DayFirst) readExcel()        {}
func (Header) readExcel()          {}
func (Names) readExcel()           {}
func (SkipRows) readExcel()        {}
func (SkipFooter) readExcel()      {}
func (NAValues) readExcel()        {}

func (SheetName) writeExcel()   {}
func (UseCols) writeExcel()     {}
func (Compression) writeExcel() {}
func (WithIndex) writeExcel()   {}
func (Header) writeExcel()      {}
func (NARep) writeExcel()       {}
