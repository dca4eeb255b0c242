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
