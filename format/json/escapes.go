package json

import (
	"bytes"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/quolldf/quoll/internal/mem"
)

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// escape reads the escape that s starts with. Its size is 0 if there is none.
func escape(s []byte) (r rune, size int) {
	switch {
	case len(s) < 2 || s[0] != '\\':
	case unescaped[s[1]] != 0:
		return rune(unescaped[s[1]]), 2
	case s[1] == 'u' && len(s) >= 6:
		if code, err := strconv.ParseUint(mem.String(s[2:6]), 16, 16); err == nil {
			return rune(code), 6
		}
	}
	return 0, 0
}

// unescape appends the text of a well-formed string without its quotes. dst may be s[:0]. Half a surrogate pair becomes U+FFFD.
func unescape(dst, s []byte) []byte {
	for {
		slash := bytes.IndexByte(s, '\\')
		if slash < 0 {
			return append(dst, s...)
		}
		r, size := escape(s[slash:])
		if utf16.IsSurrogate(r) {
			low, more := escape(s[slash+size:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				size += more
			}
		}
		dst, s = utf8.AppendRune(append(dst, s[:slash]...), r), s[slash+size:]
	}
}
