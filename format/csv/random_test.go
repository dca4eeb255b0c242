package csv

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// splitSlowly reads fields a byte at a time, as a check on the scanner's masks. It
// marks a quoted field with a leading Q, and reports whether the text is well formed.
func splitSlowly(in string) (rows [][]string, ok bool) {
	var row []string
	for in += "\n"; in != ""; {
		field := ""
		for quoted := in[0] == '"'; quoted; quoted = in[0] == '"' {
			inside, after, closed := strings.Cut(in[1:], `"`)
			if !closed {
				return nil, false
			}
			if field == "" {
				field = "Q" + inside
			} else {
				field += `"` + inside
			}
			in = after
		}
		end := strings.IndexAny(in, ",\r\n")
		if strings.ContainsAny(field, "\r\n") && strings.TrimSpace(in[:end]) != "" {
			return nil, false
		}
		if row = append(row, field+in[:end]); in[end] != ',' {
			if len(row) > 1 || strings.TrimSpace(row[0]) != "" {
				rows = append(rows, row)
			}
			row = nil
		}
		in = in[end+1:]
	}
	return rows, true
}

func TestRandomBytesSplitAlikeInAnyChunks(t *testing.T) {
	const width = 14
	pieces := []string{"x", "é", " ", ",", ",", "\n", "\r\n", "\r", `"`, `""`, `,"`, `",`, "\"\n", strings.Repeat("y", 29)}
	wellFormed := 0
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		body := ""
		for range r.IntN(50) {
			body += pieces[r.IntN(len(pieces))]
		}
		header := strings.Join(strings.Split("abcdefghijklmn", ""), ",") + "\n" + strings.Repeat("x,", width-1) + "x\n"
		rows, ok := splitSlowly(header + body)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			if !ok {
				expectError(t, "="+header+body, reading{}, "quote")
				return
			}
			wellFormed++
			want := make([]string, width)
			for col := range want {
				cells := make([]string, len(rows)-1)
				for i, row := range rows[1:] {
					if cells[i] = "nil"; col < len(row) && row[col] != "" {
						cells[i] = fmt.Sprintf("%q", strings.TrimPrefix(row[col], "Q"))
					}
				}
				want[col] = fmt.Sprint(rows[0][col], " string ", cells)
			}
			expect(t, "="+header+body, reading{}, strings.Join(want, "; "), 1+r.IntN(8), 9+r.IntN(90))
		})
	}
	if wellFormed < 50 {
		t.Errorf("only %d files were well formed", wellFormed)
	}
}

func TestRandomTypesIgnoreChunks(t *testing.T) {
	spellings := []string{"1", "-2", "2.50", "", "NA", `""`, "None", "true", "007", "9223372036854775808", "99999999999999999999", "x"}
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 1))
		rows := make([]string, 40)
		for range 8 {
			common, rare := r.Perm(len(spellings))[:2], r.IntN(len(spellings))
			for i := range rows {
				rows[i] += spellings[[]int{common[0], common[1], rare}[r.IntN(41)/20]] + ","
			}
		}
		path := save(t, "a,b,c,d,e,f,g,h\n"+strings.Join(rows, "\n"))
		whole, err := defaultSizes.read(t.Context(), path, reading{})
		if err != nil {
			t.Fatal(seed, err)
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { expect(t, path, reading{}, show(whole), 1, 150) })
	}
}
