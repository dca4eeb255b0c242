package xlsx

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/quolldf/quoll/internal/loose"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
	"github.com/quolldf/quoll/storage"
)

// book is an open workbook, without its cells.
type book struct {
	parts map[string]*zip.File // by name in lower case
	// limit is the most bytes that the parts in use may decompress to, and used is what they have so far.
	limit, used int64
	sheets      []sheetEntry
	strings     string // the part that holds the shared texts
	styles      []style
	from1904    bool
}

type sheetEntry struct {
	name, part string
	hidden     bool
}

func useBook(ctx context.Context, f storage.File, options []opt.ForRead, use func(*book) error) error {
	return f.Use(ctx, func(r io.ReaderAt) error {
		b := &book{limit: storage.DecompressedLimit(int64(option.Get[opt.MaxDecompressed](options)), f.Size)}
		err := b.open(r, f)
		if err == nil {
			err = use(b)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.Path, err)
		}
		return nil
	})
}

func (b *book) open(r io.ReaderAt, f storage.File) error {
	if f.Remote { // a zip file is read in small pieces
		data := make([]byte, f.Size)
		if _, err := r.ReadAt(data, 0); err != nil {
			return err
		}
		r = bytes.NewReader(data)
	}
	archive, err := zip.NewReader(r, f.Size)
	if err != nil {
		var mark [4]byte
		if n, _ := r.ReadAt(mark[:], 0); string(mark[:n]) == "\xd0\xcf\x11\xe0" {
			return errors.New("it has a password, or is in the old xls format; save it as xlsx without a password")
		}
		return fmt.Errorf("it is no xlsx workbook, or is cut short: %w", err)
	}
	b.parts = map[string]*zip.File{}
	for _, part := range archive.File {
		b.parts[strings.ToLower(strings.TrimPrefix(strings.ReplaceAll(part.Name, `\`, "/"), "/"))] = part
	}
	top, err := b.links("")
	if err != nil {
		return fmt.Errorf("it is no xlsx workbook: %w", err)
	}
	main := top.ofType("officeDocument")
	if !strings.HasSuffix(main, ".xml") {
		return errors.New("it is in the binary xlsb format, or is no workbook; save it as xlsx")
	}
	links, err := b.links(main)
	if err != nil {
		return err
	}
	b.strings = links.ofType("sharedStrings")
	return b.describe(main, links)
}

// describe has excelize read the list of sheets and the styles. It gets no other part, since it would hold them all
// in memory, and its reader of rows tells neither a cell's type nor its style.
func (b *book) describe(main string, links links) error {
	var bare bytes.Buffer
	archive := zip.NewWriter(&bare)
	for name, part := range map[string]string{"_rels/.rels": "_rels/.rels", main: main, linksOf(main): linksOf(main), "xl/styles.xml": links.ofType("styles")} {
		if part == "" {
			continue
		}
		err := b.read(part, func(r io.Reader) error {
			w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
			if err == nil {
				_, err = io.Copy(w, r)
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := archive.Close(); err != nil {
		return err
	}
	f, err := excelize.OpenReader(&bare)
	if err != nil {
		return fmt.Errorf("its list of sheets or its styles are damaged: %w", err)
	}
	defer func() { _ = f.Close() }() // only read from
	properties, err := f.GetWorkbookProps()
	if err != nil {
		return err
	}
	b.from1904, b.styles = properties.Date1904 != nil && *properties.Date1904, stylesOf(f)
	for _, s := range f.WorkBook.Sheets.Sheet {
		if i := slices.IndexFunc(links, func(l link) bool { return l.ID == s.ID }); i < 0 {
			return fmt.Errorf("it is damaged: nothing says where sheet %q is", s.Name)
		} else if strings.HasSuffix(links[i].Type, "/worksheet") {
			b.sheets = append(b.sheets, sheetEntry{s.Name, links[i].Target, s.State != "" && s.State != "visible"})
		}
	}
	if len(b.sheets) == 0 {
		return errors.New("it has no sheet of cells")
	}
	return nil
}

// read checks the part's sum if use reads to its end.
func (b *book) read(name string, use func(io.Reader) error) error {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return fmt.Errorf("it lacks the part %s", name)
	} else if part.UncompressedSize64 > uint64(max(b.limit-b.used, 0)) { // the zip reader holds a part to its stated size
		return storage.TooLarge(b.limit)
	}
	b.used += int64(part.UncompressedSize64)
	r, err := part.Open()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer func() { _ = r.Close() }() // only read from
	return use(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
}

// link is a relationship of one part to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:",attr"`
	Target string `xml:",attr"`
}

type links []link

func linksOf(part string) string {
	folder, name := path.Split(part)
	return folder + "_rels/" + name + ".rels"
}

func (b *book) links(part string) (links, error) {
	var list struct{ Relationship links }
	err := b.read(linksOf(part), func(r io.Reader) error { return xml.NewDecoder(r).Decode(&list) })
	for i, l := range list.Relationship {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join(path.Dir(part), l.Target)
		}
		list.Relationship[i].Target = strings.TrimPrefix(l.Target, "/")
	}
	return list.Relationship, err
}

func (all links) ofType(name string) string {
	for _, l := range all {
		if path.Base(l.Type) == name {
			return l.Target
		}
	}
	return ""
}

func (b *book) names() (names []string) {
	for _, s := range b.sheets {
		names = append(names, s.name)
	}
	return names
}

// choose returns the sheets to try in turn.
func (b *book) choose(options []opt.ForRead) ([]sheetEntry, error) {
	name, named := option.Find[opt.SheetName](options)
	at, numbered := option.Find[opt.SheetIndex](options)
	switch {
	case named && numbered:
		return nil, errors.New("opt.SheetName and opt.SheetIndex exclude each other")
	case named:
		at = opt.SheetIndex(slices.IndexFunc(b.sheets, func(s sheetEntry) bool { return strings.EqualFold(s.name, string(name)) }))
		if at < 0 {
			return nil, fmt.Errorf("no sheet is called %q (have %q)", name, b.names())
		}
	case !numbered:
		if visible := slices.DeleteFunc(slices.Clone(b.sheets), func(s sheetEntry) bool { return s.hidden }); len(visible) > 0 {
			return visible, nil
		}
	case at < 0 || int(at) >= len(b.sheets):
		return nil, fmt.Errorf("there is no sheet %d, counting from 0 (have %q)", at, b.names())
	}
	return b.sheets[at : at+1], nil
}

// sheet reads the chosen sheet, adding its texts to the list.
func (b *book) sheet(ctx context.Context, texts *loose.Texts, options []opt.ForRead) (s *sheet, err error) {
	entries, err := b.choose(options)
	if err != nil {
		return nil, err
	}
	p := parser{book: b, texts: texts, firstShared: texts.Len()}
	if b.strings != "" {
		if err := b.scan(ctx, b.strings, p.sharedTexts); err != nil {
			return nil, fmt.Errorf("its shared texts: %w", err)
		}
	}
	for _, entry := range entries {
		p.sheet = &sheet{name: entry.name, texts: texts}
		if err := b.scan(ctx, entry.part, p.cells); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", entry.name, err)
		}
		switch isTable := len(p.rows) > 0 && !p.isNote(); {
		case isTable && s != nil && len(s.rows) > 0:
			return nil, fmt.Errorf("sheet %q has only a few lines of text, and sheet %q a table; choose with opt.SheetName", s.name, entry.name)
		case isTable:
			return p.sheet, nil
		case s == nil || len(s.rows) == 0:
			s = p.sheet
		}
	}
	return s, nil
}

// scan parses a part on this goroutine while another decompresses it.
func (b *book) scan(ctx context.Context, part string, parse func(*scanner) error) error {
	out, in := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		in.CloseWithError(b.read(part, func(r io.Reader) error { return pump(ctx, in, r) }))
	}()
	err := parse(&scanner{from: out})
	out.CloseWithError(err)
	<-done
	return err
}

func pump(ctx context.Context, w io.Writer, r io.Reader) error {
	piece := make([]byte, 0, pieceBytes)
	for ctx.Err() == nil {
		n, err := r.Read(piece[len(piece):cap(piece)])
		if piece = piece[:len(piece)+n]; len(piece) == cap(piece) || err != nil {
			if _, err := w.Write(piece); err != nil {
				return err
			}
			piece = piece[:0]
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
	}
	return ctx.Err()
}
