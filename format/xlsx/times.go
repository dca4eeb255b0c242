package xlsx

import (
	"cmp"
	"math"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/text"
)

// style is what a number format says of a cell. Only that tells a time from a number.
type style uint8

const (
	plain style = iota
	digits
	date
	dateAndTime
	// A number of days holds microseconds, but sums and other programs blur them. So only this style has them read.
	exactTime
	timeOfDay
	elapsed
	exactElapsed
)

// codes are the number formats that the styles are written in.
var codes = map[style]string{
	digits: "0", date: "yyyy-mm-dd", dateAndTime: "yyyy-mm-dd hh:mm:ss", exactTime: "yyyy-mm-dd hh:mm:ss.000;@",
	elapsed: "[h]:mm:ss", exactElapsed: "[h]:mm:ss.000;@",
}

func stylesOf(f *excelize.File) (styles []style) {
	if f.Styles == nil || f.Styles.CellXfs == nil {
		return nil
	}
	custom := map[int]style{}
	if f.Styles.NumFmts != nil {
		for _, format := range f.Styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = styleOfCode(format.FormatCode)
		}
	}
	for _, xf := range f.Styles.CellXfs.Xf {
		id := *cmp.Or(xf.NumFmtID, new(0))
		shown, ok := custom[id]
		if !ok {
			shown = builtIn(id)
		}
		styles = append(styles, shown)
	}
	return styles
}

// builtIn knows the formats of ECMA-376, 18.8.30. Those from 27 to 36 and from 50 are East Asian and Thai.
func builtIn(id int) style {
	switch {
	case id == 1:
		return digits
	case id == 22, id == 77:
		return dateAndTime
	case id == 46, id == 79:
		return elapsed
	case 18 <= id && id <= 21, id == 32, id == 33, id == 45, id == 47, 75 <= id && id <= 80:
		return timeOfDay
	case 14 <= id && id <= 17, 27 <= id && id <= 36, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return date
	}
	return plain
}

// literal matches what in a format is shown as it stands, and its colours, conditions and locales.
var literal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*[^\]hms][^\]]*\]|general|standard|am/pm`)
})

func styleOfCode(code string) style {
	for shown, own := range codes {
		if code == own {
			return shown
		}
	}
	code, _, _ = strings.Cut(literal().ReplaceAllString(strings.ToLower(code), ""), ";")
	switch clock := strings.ContainsAny(code, "hs"); {
	case strings.Contains(code, "["):
		return elapsed
	case strings.ContainsAny(code, "#?") || strings.HasPrefix(code, "0"): // a unit may lack its quotes
		return plain
	case clock && strings.ContainsAny(code, "dy"):
		return dateAndTime
	case clock:
		return timeOfDay
	case strings.ContainsAny(code, "dmy"):
		return date
	}
	return plain
}

const (
	microsPerDay = column.SecondsPerDay * 1_000_000
	// The numbers of 1970-01-01 and 10000-01-01 in the usual date system, and of 1904-01-01, where the other starts.
	dayOf1970, dayOf10000, dayOf1904 = 25569, 2958466, 1462
	// Excel counts a 29 February 1900, which never was.
	falseLeapDay = 60
)

// time returns the time that a number of days stands for in this style, if it is one.
func (s style) time(days float64, from1904 bool) (loose.Value, bool) {
	if s <= digits || !(math.Abs(days) < dayOf10000) {
		return loose.Value{}, false
	}
	step := 1000.0
	if s == exactTime || s == exactElapsed {
		step = 1
	}
	whole := math.Floor(days)
	micros := int64(whole)*microsPerDay + int64(math.Round((days-whole)*(microsPerDay/step))*step)
	switch {
	case s >= elapsed, s == timeOfDay && days < falseLeapDay: // later, it is a date of which only the time shows
		return loose.Value{Kind: loose.Duration, Bits: micros}, true
	case from1904:
		micros += dayOf1904 * microsPerDay
	case days > 0 && days < falseLeapDay:
		micros += microsPerDay
	}
	if micros -= dayOf1970 * microsPerDay; s == date && micros%microsPerDay == 0 {
		return loose.Value{Kind: loose.Date, Bits: micros}, true
	}
	return loose.Value{Kind: loose.WallClock, Bits: micros}, true
}

// isoTime reads a date, a time of day or both. The strict form of xlsx stores them so, and people type them so.
func isoTime(content []byte) (loose.Value, bool) {
	if clock, err := time.Parse(time.TimeOnly, mem.String(content)); err == nil {
		return loose.Value{Kind: loose.Duration, Bits: clock.AddDate(1970, 0, 0).UnixMicro()}, true
	}
	at, _, ok := text.ParseTime(mem.String(content))
	if _, offset := at.Zone(); !ok || offset != 0 || len(content) < len(time.DateOnly) || at.Nanosecond()%1000 != 0 {
		return loose.Value{}, false
	} else if len(content) == len(time.DateOnly) {
		return loose.Value{Kind: loose.Date, Bits: at.UnixMicro()}, true
	}
	return loose.Value{Kind: loose.WallClock, Bits: at.UnixMicro()}, true
}
