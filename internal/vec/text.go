package vec

import (
	"context"
	"maps"
	"slices"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/internal/hashtab"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/par"
	"github.com/quolldf/quoll/internal/radix"
	"github.com/quolldf/quoll/internal/simd"
)

// joinText keeps the pieces as codes if all of them have a dictionary, and spells them out otherwise.
func (b *Assembler) joinText(ctx context.Context, out *column.Column) error {
	ctx = serialIfSmall(ctx, b.n)
	longest := map[*column.Dictionary]*column.Dictionary{} // by family
	entries, merges := 0, b.MergeCodes
	for i := range b.pieces {
		p := &b.pieces[i]
		merges = merges && (p.Dict == nil || p.Dict.Sorted)
		switch {
		case p.Dict == nil && p.Missing() < p.Len:
			return b.joinPlain(ctx, out)
		case p.Dict == nil:
		case longest[p.Dict.Family()] == nil:
			longest[p.Dict.Family()], out.Dict = p.Dict, p.Dict
			entries += p.Dict.Values.Len
		case longest[p.Dict.Family()].Values.Len < p.Dict.Values.Len:
			entries += p.Dict.Values.Len - longest[p.Dict.Family()].Values.Len
			longest[p.Dict.Family()], out.Dict = p.Dict, p.Dict
		}
	}
	merges = merges && len(longest) > 1 && entries <= 2*b.n
	if len(longest) == 0 || len(longest) > 1 && !merges && entries > b.n/2 && (b.oneBatch || entries > chunkRows) {
		return b.joinPlain(ctx, out)
	}
	var recode map[*column.Dictionary][]uint32
	var err error
	if merges {
		out.Dict, recode, err = mergeSorted(ctx, slices.Collect(maps.Values(longest)))
	} else if len(longest) > 1 || !b.KeepCodes && !out.Dict.Sorted && entries <= b.n {
		// Readers' dictionaries are sorted once here, so that queries can compare codes.
		out.Dict, recode, err = unify(ctx, longest)
	}
	if err != nil {
		return err
	}
	return par.Each(ctx, len(b.pieces), func(_, i int) error {
		p := &b.pieces[i]
		codes := out.Codes()[p.at : p.at+p.Len]
		switch {
		case p.Dict == nil:
			clear(codes)
		case recode == nil:
		case p.Dict.Values.Len == 1 && p.Valid == nil: // as a literal gives
			simd.Fill(codes, recode[p.Dict.Family()][0])
		default:
			simd.LookUp(codes, recode[p.Dict.Family()], codes)
			simd.Mask(codes, p.Valid)
		}
		return nil
	})
}

// unify returns the sorted union of the dictionaries, and for each family the new code of each old one.
func unify(ctx context.Context, families map[*column.Dictionary]*column.Dictionary) (*column.Dictionary, map[*column.Dictionary][]uint32, error) {
	var (
		in     *hashtab.Interner
		union  *column.Dictionary
		recode = map[*column.Dictionary][]uint32{}
	)
	for family, d := range families {
		if union = d; len(families) == 1 {
			recode[family] = nil
			break
		}
		if in == nil {
			in = hashtab.NewInterner(d.Values.Type)
		}
		codes, offsets := mem.Make[uint32](d.Values.Len), d.Values.Offsets
		for lo := 0; lo < len(codes); lo += chunkRows {
			if err := ctx.Err(); err != nil {
				return nil, nil, err
			}
			hashtab.Intern(in, codes[lo:min(lo+chunkRows, len(codes))], d.Values.Data, offsets[lo:], offsets[lo+1:])
		}
		recode[family], union = codes, in.Dictionary()
	}
	sorted, ranks, err := SortDictionary(ctx, union)
	if err != nil {
		return nil, nil, err
	}
	follow(recode, ranks)
	return sorted, recode, nil
}

// SortDictionary returns d in order, and the new code of each old one.
func SortDictionary(ctx context.Context, d *column.Dictionary) (*column.Dictionary, []uint32, error) {
	order, err := radix.Order(ctx, d.Values.Len, []radix.Key{{Text: &d.Values}})
	if err != nil {
		return nil, nil, err
	}
	ranks := mem.Make[uint32](len(order))
	for rank, code := range order {
		ranks[code] = uint32(rank)
	}
	return &column.Dictionary{Values: Take(nil, &d.Values, order), Sorted: true}, ranks, nil
}

// Compact returns a dictionary column without the entries that it does not use.
func Compact(c *column.Column) column.Column {
	renumbered, used := make([]uint32, c.Dict.Values.Len), []uint32{0} // missing rows hold code 0
	for _, code := range c.Codes() {
		renumbered[code] = 1
	}
	for code := 1; code < len(renumbered); code++ {
		if renumbered[code] != 0 {
			renumbered[code], used = uint32(len(used)), append(used, uint32(code))
		}
	}
	renumbered[0] = 0
	codes := mem.Make[uint32](c.Len)
	Gather(codes, renumbered, c.Codes())
	return column.OfCodes(codes, &column.Dictionary{Values: Take(nil, &c.Dict.Values, used), Sorted: c.Dict.Sorted}, c.Valid)
}

func (b *Assembler) joinPlain(ctx context.Context, out *column.Column) error {
	err := par.Each(ctx, len(b.pieces), func(_, i int) error {
		b.pieces[i].Column = Plain(nil, &b.pieces[i].Column)
		return nil
	})
	if err != nil {
		return err
	}
	starts := b.spanStarts()
	out.Dict, out.Data, out.Offsets = nil, b.finalText(int(starts[len(b.pieces)])), b.finalOffsets()
	return par.Each(ctx, len(b.pieces), func(_, i int) error {
		p := &b.pieces[i]
		if p.placed {
			return nil
		} else if p.Offsets == nil {
			simd.CopySpans(out.Data[:starts[i+1]], starts[i], p.Data, out.Offsets[p.at+1:][:p.Len])
			return nil
		}
		copy(out.Data[starts[i]:], p.bytes())
		p.putOffsets(out.Offsets, starts[i])
		return nil
	})
}

// Encode returns a text column as codes into a sorted dictionary if its values repeat enough, and else unchanged.
func Encode(ctx context.Context, c *column.Column) (column.Column, error) {
	return encode(ctx, c, false)
}

// ForTaking returns c in the form from which so many rows are taken fastest: text that they will repeat becomes codes.
func ForTaking(ctx context.Context, c *column.Column, rows int) (column.Column, error) {
	const repeats = 16
	if !plannable(c, rows) || rows/repeats < c.Len {
		return *c, nil
	}
	return encode(ctx, c, true)
}

func encode(ctx context.Context, c *column.Column, always bool) (column.Column, error) {
	const step = 8192
	in, b, present := hashtab.NewInterner(c.Type), Assembler{typ: c.Type, n: c.Len}, 0
	a := mem.NewArena()
	defer a.Free()
	for lo := 0; lo < c.Len; lo += step {
		part := c.Slice(lo, min(lo+step, c.Len))
		part = in.Encode(a, &part)
		if present += part.Len - part.Missing(); !always && !in.Pays(present) || ctx.Err() != nil {
			return *c, ctx.Err()
		}
		b.Put(lo, &part)
		a.Reset()
	}
	return b.Finish(ctx)
}
