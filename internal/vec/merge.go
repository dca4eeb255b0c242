package vec

import (
	"bytes"
	"cmp"
	"context"
	"maps"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/mem"
)

// mergeSorted is unify for sorted dictionaries, one of each family. It neither hashes nor sorts.
func mergeSorted(ctx context.Context, all []*column.Dictionary) (*column.Dictionary, map[*column.Dictionary][]uint32, error) {
	if len(all) == 1 {
		return all[0], map[*column.Dictionary][]uint32{all[0].Family(): nil}, nil
	}
	x, recode, errX := mergeSorted(ctx, all[:len(all)/2])
	y, more, errY := mergeSorted(ctx, all[len(all)/2:])
	if err := cmp.Or(errX, errY, ctx.Err()); err != nil {
		return nil, nil, err
	}
	union, ofX, ofY := mergeTexts(&x.Values, &y.Values)
	follow(recode, ofX)
	follow(more, ofY)
	maps.Copy(recode, more)
	return &column.Dictionary{Values: union, Sorted: true}, recode, nil
}

// follow changes each family's codes once more. Nil stands for codes that have not changed yet.
func follow(recode map[*column.Dictionary][]uint32, next []uint32) {
	for family, codes := range recode {
		if Gather(codes, next, codes); codes == nil {
			recode[family] = next
		}
	}
}

// mergeTexts returns the union of two columns of rising texts, and where each of their rows stands in it.
func mergeTexts(x, y *column.Column) (union column.Column, ofX, ofY []uint32) {
	ofX, ofY = mem.Make[uint32](x.Len), mem.Make[uint32](y.Len)
	picked, n := mem.Make[uint32](x.Len+y.Len), uint32(0)
	for i, j := 0, 0; i < x.Len || j < y.Len; n++ {
		order := -1
		if i == x.Len {
			order = 1
		} else if j < y.Len {
			order = bytes.Compare(x.Data[x.Offsets[i]:x.Offsets[i+1]], y.Data[y.Offsets[j]:y.Offsets[j+1]])
		}
		if order <= 0 {
			ofX[i], picked[n] = n, uint32(i)
			i++
		}
		if order >= 0 {
			ofY[j], picked[n] = n, uint32(x.Len+j)
			j++
		}
	}
	switch int(n) {
	case x.Len:
		return *x, ofX, ofY
	case y.Len:
		return *y, ofX, ofY
	}
	return Take(nil, new(Append(x, y)), picked[:n]), ofX, ofY
}
