// Package markup writes tables as Markdown and as HTML. Text stays text: nothing in a cell becomes markup.
package markup

import (
	"cmp"
	"context"
	"html"
	"io"
	"strings"

	"github.com/quolldf/quoll/column"
	"github.com/quolldf/quoll/format"
	"github.com/quolldf/quoll/format/internal/lines"
	"github.com/quolldf/quoll/internal/mem"
	"github.com/quolldf/quoll/internal/option"
	"github.com/quolldf/quoll/opt"
)

// Markdown is a pipe table as GitHub reads it, and HTML is a table element. Both can only be written.
var (
	Markdown = format.Format{Name: "Markdown", Extensions: []string{"md", "markdown"}, Write: writeMarkdown}
	HTML     = format.Format{Name: "HTML", Extensions: []string{"html", "htm"}, Write: writeHTML}
)

func writeMarkdown(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	names, rule := []byte("|"), "|"
	for _, f := range rows.Schema.Fields {
		names = append(appendMarkdown(append(names, ' '), []byte(f.Name)), " |"...)
		if f.Type.IsNumeric() {
			rule += "--:|"
		} else {
			rule += ":--|"
		}
	}
	out := lines.Writer{To: w, Head: string(names) + "\n" + rule + "\n", End: " |\n"}
	return write(ctx, out, rows, options, appendMarkdown, func(i int) string { return " | "[1-min(i, 1):] })
}

func appendMarkdown(dst, cell []byte) []byte {
	for i, b := range cell {
		switch {
		case b == '\r' && i+1 < len(cell) && cell[i+1] == '\n':
		case b == '\n', b == '\r':
			dst = append(dst, "<br>"...)
		case b == '_' && i > 0 && i+1 < len(cell) && isAlphanumeric(cell[i-1]) && isAlphanumeric(cell[i+1]):
			dst = append(dst, b) // within a word it starts no emphasis
		case b == '<':
			dst = append(dst, "&lt;"...) // some renderers ignore a backslash before it
		case strings.IndexByte("\\`*_[]|~&$", b) >= 0:
			dst = append(dst, '\\', b)
		default:
			dst = append(dst, b)
		}
	}
	return dst
}

func isAlphanumeric(b byte) bool { return b-'0' <= 9 || b|0x20-'a' < 26 }

func writeHTML(ctx context.Context, w io.Writer, rows format.Rows, options []opt.ForWrite) error {
	var names []byte
	for _, f := range rows.Schema.Fields {
		names = append(appendHTML(append(names, "<th>"...), []byte(f.Name)), "</th>"...)
	}
	tag := func(i int) string {
		if i < rows.Levels {
			return "th>"
		}
		return "td>"
	}
	out := lines.Writer{
		To: w, Head: "<table class=\"dataframe\">\n<thead>\n<tr>" + string(names) + "</tr>\n</thead>\n<tbody>\n",
		End: "</" + tag(len(rows.Schema.Fields)-1) + "</tr>\n", Tail: "</tbody>\n</table>\n",
	}
	return write(ctx, out, rows, options, appendHTML, func(i int) string {
		if i == 0 {
			return "<tr><" + tag(i)
		}
		return "</" + tag(i-1) + "<" + tag(i)
	})
}

func appendHTML(dst, cell []byte) []byte { return append(dst, html.EscapeString(mem.String(cell))...) }

func write(ctx context.Context, out lines.Writer, rows format.Rows, options []opt.ForWrite, escape func(dst, cell []byte) []byte, before func(i int) string) error {
	floats, missing := option.Get[opt.FloatFormat](options), string(escape(nil, []byte(option.Get[opt.NARep](options))))
	_, err := format.Narrow[opt.ForWriteMarkup]("Markdown or HTML", options)
	if err := cmp.Or(err, lines.CheckFloatFormat(floats)); err != nil {
		return err
	}
	if out.Schema = rows.Schema; len(rows.Schema.Fields) == 0 {
		out.End = ""
	}
	out.Field = func(i int, c *column.Column) lines.Field {
		f := lines.Field{Before: before(i), Missing: missing, Text: escape}
		if !lines.IsWords(c.Type) {
			f.Other = lines.Escaped(lines.Spelling(c, floats), escape)
		}
		return f
	}
	return out.Write(ctx, rows.Batches)
}
