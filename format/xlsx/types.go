package xlsx

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/format/internal/numerals"
	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/internal/text"
	"github.com/quolldf/quoll/opt"
)

func isBlank(content []byte) bool {
	content = text.Trim(content)
	return slices.Contains(loose.Markers, string(content)) || string(content) == "None" || string(content) == "NaT"
}

// inferred gives a column the type of its cells. Text among other values takes their type if all of it
// spells such a value or a missing one; otherwise, the others are spelled as text.
func (r *reader) inferred(v loose.Values) column.Column {
	kinds := v.Kinds()
	if kinds&loose.Text != 0 && kinds != loose.Text {
		if typed := retyped(v); typed.Kinds().Type() != dtype.String {
			if c := r.inferred(typed); c.Type != dtype.String {
				return c
			}
		}
	}
	switch {
	case kinds == 0:
		return v.AsFirst(dtype.Float64) // as in pandas
	case kinds == loose.Date && bool(option.Get[opt.InferDates](r.Options)):
		return v.AsFirst(dtype.Date)
	}
	return v.AsFirst(kinds.Type())
}

// retyped reads each text as the value that it spells, up to the first that spells none.
func retyped(v loose.Values) loose.Values {
	v.Rows = slices.Clone(v.Rows)
	unmark(v, false)
	for i, value := range v.Rows {
		if value.Kind != loose.Text {
			continue
		}
		content := text.Trim(v.Texts.At(value))
		if isBlank(content) {
			v.Rows[i] = loose.Value{}
		} else if number, ok := spelledNumber(content); ok {
			v.Rows[i] = number
		} else if at, ok := isoTime(content); ok {
			v.Rows[i] = at
		} else if truth, ok := text.ParseBool(content); !ok {
			break
		} else if v.Rows[i] = (loose.Value{Kind: loose.Bool}); truth {
			v.Rows[i].Bits = 1
		}
	}
	return v
}

// spelledNumber takes only text that the number gives back, so not 007, 1e3 or more digits than it holds.
func spelledNumber(content []byte) (loose.Value, bool) {
	if n, err := strconv.ParseInt(mem.String(content), 10, 64); err == nil {
		return loose.Value{Kind: loose.Int, Bits: n}, strconv.FormatInt(n, 10) == string(content)
	}
	f, ok := text.ParseFloat(mem.String(content), 64)
	if bytes.IndexByte(content, '.') >= 0 {
		content = bytes.TrimSuffix(bytes.TrimRight(content, "0"), []byte("."))
	}
	return loose.OfFloat(f), ok && (strconv.FormatFloat(f, 'f', -1, 64) == string(content) || bytes.HasSuffix(content, []byte("inf")))
}

// unmark turns texts such as 1,234.5 into numbers, if all are such and they show their decimal mark. Texts that may be
// codes or lists, such as (5) and 1,5, count only if the column is declared to hold numbers or has fractions.
func unmark(v loose.Values, declared bool) {
	var found numerals.Evidence
	var marked []int
	for i, value := range v.Rows {
		if value.Kind != loose.Text {
			continue
		}
		content := text.Trim(v.Texts.At(value))
		if e := numerals.Classify(content, 0); e != numerals.Text && content[0] != '+' { // which starts a phone number
			found, marked = found|e, append(marked, i)
		} else if !declared && !isBlank(content) {
			return
		}
	}
	mark, sure := byte('.'), declared || v.Kinds()&loose.Float != 0
	switch {
	case found&numerals.Point != 0 && found&numerals.Comma != 0, found&(numerals.Point|numerals.Comma|numerals.LoneComma) == numerals.LoneComma:
		return
	case found&numerals.Comma != 0:
		mark, sure = ',', sure || found&(numerals.Dots|numerals.Float) == numerals.Dots|numerals.Float
	default:
		sure = sure || found&numerals.Loose == 0 || found&numerals.Float != 0
	}
	if !sure {
		return
	}
	for _, i := range marked {
		if number, ok := spelledNumber(numerals.Plain(nil, v.Texts.At(v.Rows[i]), mark)); ok {
			v.Rows[i] = number
		}
	}
}
