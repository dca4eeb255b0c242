package conformance

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/quolldf/quoll/backend"
	"github.com/quolldf/quoll/backend/backendtest"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/series"
)

// twin returns a frame, a Series, a Go value or an error. See also got.
type twin func(x data) any

type testCase struct {
	pandas  string
	quoll   twin
	instead string // the pandas expression for the answer that we give on purpose
	message string // in the error that we give
	raises  bool
}

// same is a case where Quoll answers as pandas does.
func same(pandas string, quoll twin) testCase { return testCase{pandas: pandas, quoll: quoll} }

// differs is a case where Quoll on purpose gives what pandas gives for another expression.
func differs(pandas, instead string, quoll twin) testCase {
	return testCase{pandas: pandas, quoll: quoll, instead: instead}
}

// fails is a case where pandas raises, and Quoll's error contains message.
func fails(pandas, message string, quoll twin) testCase {
	return testCase{pandas: pandas, quoll: quoll, message: message, raises: true}
}

// refuses is a case where pandas answers, and Quoll on purpose gives an error that contains message.
func refuses(pandas, message string, quoll twin) testCase {
	return testCase{pandas: pandas, quoll: quoll, message: message}
}

// check runs the cases of FAMILY_test.go on every backend.
func check(t *testing.T, family string, cases ...testCase) {
	recorded := readAnswers(t, family)
	backendtest.EachWith(t, goFunctions, func(t *testing.T, b backend.Backend) {
		backendtest.Cases(t, b, cases, func(t *testing.T, c testCase) {
			got := answerOf(t.Context(), c.quoll(data{t, t.Context(), b}))
			if backendtest.KnownGap(b, got.Error) {
				t.Logf("refused: %s: %s", c.pandas, got.Error)
			} else if err := c.judge(got, recorded); err != nil {
				t.Errorf("%s\n\t%v", c.pandas, err)
			}
		})
	})
}

func (c testCase) judge(got answer, recorded map[string]answer) error {
	want, ok := recorded[c.pandas]
	instead, alsoOK := recorded[c.instead]
	switch {
	case !ok || c.instead != "" && !alsoOK:
		return fmt.Errorf("it has no recorded answer; run testdata/record.py")
	case c.instead != "" && got.differenceFrom(want) == nil:
		return fmt.Errorf("the answer does not differ from pandas'")
	case c.instead != "":
		return got.differenceFrom(instead)
	case c.raises != (want.Error != ""):
		return fmt.Errorf("pandas' error is %q", want.Error)
	case c.message == "":
		return got.differenceFrom(want)
	case !strings.Contains(got.Error, c.message):
		return fmt.Errorf("got the error %q, want one with %q", got.Error, c.message)
	}
	return nil
}

func readAnswers(t *testing.T, family string) map[string]answer {
	file, err := os.Open(filepath.Join("testdata", family+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	answers, decoder := map[string]answer{}, json.NewDecoder(bufio.NewReader(file))
	for decoder.UseNumber(); decoder.More(); {
		var a answer
		if err := decoder.Decode(&a); err != nil {
			t.Fatal(err)
		}
		answers[a.Pandas] = a
	}
	return answers
}

// data makes a case's inputs on the backend under test. Its methods are named as in record.py.
type data struct {
	t       *testing.T
	ctx     context.Context
	backend backend.Backend
}

var timeColumn = regexp.MustCompile(`(^|_)at$`)

// csv reads text. Columns called at, or whose names end in _at, are timestamps.
func (x data) csv(text string) *frame.DataFrame {
	header, _, _ := strings.Cut(text, "\n")
	types := opt.Types{}
	for name := range strings.SplitSeq(header, ",") {
		if timeColumn.MatchString(name) {
			types[name] = dtype.Timestamp(dtype.Microsecond, "")
		}
	}
	return backendtest.CSV(x.t, x.backend, text, types)
}

// table is testdata/NAME.csv, which the pandas side calls NAME.
func (x data) table(name string) *frame.DataFrame {
	text, err := os.ReadFile(filepath.Join("testdata", name+".csv"))
	if err != nil {
		x.t.Fatal(err)
	}
	return x.csv(string(text))
}

// D takes names, each followed by its values.
func (x data) D(columns ...any) *frame.DataFrame {
	var all []*frame.Series
	for i := 0; i < len(columns); i += 2 {
		all = append(all, series.Of(columns[i].(string), columns[i+1].(values)))
	}
	return backendtest.On(x.t, x.backend, frame.New(all...))
}

// S is a Series called v.
func (x data) S(all ...any) *frame.Series { return x.D("v", all).Col("v") }

// labelled is a Series called v with labels called k.
func (x data) labelled(all, labels values) *frame.Series {
	return x.D("k", labels, "v", all).SetIndex("k").Col("v")
}

type values = []any

// ts returns wall-clock times, and nil for an empty text.
func ts(texts ...string) values {
	all := make(values, len(texts))
	for i, text := range texts {
		for _, layout := range []string{time.DateOnly, "2006-01-02 15:04", time.DateTime} {
			if parsed, err := time.Parse(layout, text); err == nil {
				all[i] = parsed
			}
		}
	}
	return all
}

// got turns the results of a call that runs into a twin's answer.
func got[T any](result T, err error) any {
	if err != nil {
		return err
	}
	return result
}
