package opt

// Separator is the character between the fields of a CSV file. Readers find a comma, semicolon, tab or bar by themselves.
type Separator rune

// Header says whether a CSV file starts with the columns' names, as by default.
type Header bool

// Decimal is the mark before a number's fraction: '.' or ','. Readers find it by themselves where the numbers show it.
type Decimal rune

func (Separator) read()     {}
func (Separator) readCSV()  {}
func (Separator) write()    {}
func (Separator) writeCSV() {}

func (Header) read()     {}
func (Header) readCSV()  {}
func (Header) write()    {}
func (Header) writeCSV() {}

func (Decimal) read()     {}
func (Decimal) readCSV()  {}
func (Decimal) write()    {}
func (Decimal) writeCSV() {}

// Spaces is the [Separator] for reading fields that any run of spaces and tabs sets off.
const Spaces Separator = -1

// Thousands is the mark between the thousands of a number. Readers find it by themselves where the numbers show it.
type Thousands rune

// Comment is the character after which, outside quotes, the rest of a line is ignored.
type Comment rune

// SkipRows is how many lines precede the header. Without it, readers pass over titles by themselves.
type SkipRows int

// SkipFooter is how many lines, not counting blank ones, follow the rows. Without it, a last row of totals is an error.
type SkipFooter int

// NAValues are more spellings of a missing value.
type NAValues []string

// NAValuesOf is [NAValues] for single columns.
type NAValuesOf map[string][]string

// KeepDefaultNA says whether an empty field and pandas' markers, such as NA and null, are missing, as by default.
type KeepDefaultNA bool

// TrimSpaces says whether spaces around fields are dropped. By default they are if the header has some.
type TrimSpaces bool

func (Thousands) read()    {}
func (Thousands) readCSV() {}

func (Comment) read()    {}
func (Comment) readCSV() {}

func (SkipRows) read()    {}
func (SkipRows) readCSV() {}

func (SkipFooter) read()    {}
func (SkipFooter) readCSV() {}

func (NAValues) read()    {}
func (NAValues) readCSV() {}

func (NAValuesOf) read()    {}
func (NAValuesOf) readCSV() {}

func (KeepDefaultNA) read()    {}
func (KeepDefaultNA) readCSV() {}

func (TrimSpaces) read()    {}
func (TrimSpaces) readCSV() {}

func (Names) read()    {}
func (Names) readCSV() {}

// KeepEmptyEnd says whether rows of bare separators at the end of a file count as rows of missing values.
// By default they do, unless the file looks saved by a spreadsheet: it has CRLF line ends, a title or a sep= line.
type KeepEmptyEnd bool

func (KeepEmptyEnd) read()    {}
func (KeepEmptyEnd) readCSV() {}
