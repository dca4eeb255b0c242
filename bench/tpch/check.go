package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"math"
	"math/big"
	"os"
	"strconv"
	"strings"

	"github.com/quolldf/quoll/bench/internal/peers"
	"github.com/quolldf/quoll/dtype"
	"github.com/quolldf/quoll/frame"
)

// check compares an answer with the published one, cell by cell and in order, and the peers' row counts with both.
func check(ctx context.Context, answer *frame.DataFrame, published string, timings []peers.Timing) error {
	var written bytes.Buffer
	if err := answer.WriteCSV(ctx, &written); err != nil {
		return err
	}
	got, err := csv.NewReader(&written).ReadAll()
	if err != nil {
		return err
	}
	text, err := os.ReadFile(published)
	if err != nil {
		return err
	}
	want, fields := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n"), answer.Schema().Fields
	if len(got) != len(want) {
		return fmt.Errorf("%d rows, but the published answer has %d", len(got)-1, len(want)-1)
	}
	for _, t := range timings {
		if t.Rows != len(want)-1 {
			return fmt.Errorf("%s has %d rows, but the published answer has %d", t.Peer, t.Rows, len(want)-1)
		}
	}
	for row := 1; row < len(want); row++ {
		cells := strings.Split(want[row], "|")
		same := len(cells) == len(fields)
		for i := 0; same && i < len(cells); i++ {
			same = sameCell(fields[i].Type, got[row][i], cells[i])
		}
		if !same {
			return fmt.Errorf("row %d is %q, but the published one is %q", row, got[row], cells)
		}
	}
	return nil
}

// sameCell takes integers and decimals exactly, and floats to twelve digits.
func sameCell(t dtype.Type, got, want string) bool {
	switch {
	case got == want:
		return true
	case t.IsFloat():
		x, err := strconv.ParseFloat(got, 64)
		y, alsoErr := strconv.ParseFloat(want, 64)
		return err == nil && alsoErr == nil && math.Abs(x-y) <= 1e-12*math.Abs(y)
	case t.IsNumeric():
		x, ok := new(big.Rat).SetString(got)
		y, alsoOK := new(big.Rat).SetString(want)
		return ok && alsoOK && x.Cmp(y) == 0
	}
	return false
}
