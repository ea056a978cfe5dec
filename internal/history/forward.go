package history

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/transform"

	"gatewalk/settings"
)

// forward picks JSON objects out of text: one to a line, in an array or indented over many lines,
// and amid other lines, each perhaps behind a timestamp.
type forward struct {
	framer  framer
	visit   func(object []byte)
	skipped *Skipped

	indented bool   // The open object began with a brace at the end of a line.
	prefix   []byte // What stood before that brace.
}

// maxPrefix is the longest timestamp or label that can stand before each line of an object.
const maxPrefix = 512

func (f *forward) read(ctx context.Context, source io.Reader) error {
	lines := bufio.NewReaderSize(transform.NewReader(source, settings.Decoder()), maxWindow)
	for first := true; ctx.Err() == nil; {
		piece, err := lines.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if first && f.framer.open() {
			piece = f.continuation(piece)
		}
		f.take(piece)
		if first = !more; more {
			continue
		}
		if err != nil || !f.indented || f.framer.inString {
			f.abandon()
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (f *forward) take(piece []byte) {
	for len(piece) > 0 {
		if !f.framer.open() {
			start, indented := objectStart(piece)
			if start < 0 {
				return
			}
			f.framer.reset()
			f.indented, f.prefix = indented, append(f.prefix[:0], piece[:min(start, maxPrefix)]...)
			piece = piece[start:]
		}
		switch piece = f.framer.take(piece); {
		case f.framer.open():
		case f.framer.broken:
			f.skipped.line(f.framer.size)
		default:
			f.visit(f.framer.out)
		}
	}
}

// objectStart finds a brace that a key, or the end of the line, follows.
func objectStart(piece []byte) (start int, indented bool) {
	for {
		i := bytes.IndexByte(piece[start:], '{')
		if i < 0 {
			return -1, false
		}
		start += i + 1
		if rest := bytes.TrimLeft(piece[start:], " \t\r\n"); len(rest) == 0 || rest[0] == '"' {
			return start - 1, len(rest) == 0
		}
	}
}

// continuation returns the JSON on a further line of an indented object. If the line is something
// else, the object is given up and the line is returned whole.
func (f *forward) continuation(line []byte) []byte {
	text := bytes.TrimLeft(withoutPrefix(line, f.prefix), " \t\r\n")
	starts := `"{}[]-0123456789tfn`
	if len(f.framer.out) == 1 {
		starts = `"`
	}
	if len(text) == 0 || bytes.IndexByte([]byte(starts), text[0]) >= 0 && !bytes.Contains(text, []byte(`{"`)) {
		return text
	}
	f.abandon()
	return line
}

// withoutPrefix strips as much as a line has in common with a prefix, whatever their numbers.
func withoutPrefix(line, prefix []byte) []byte {
	const digits = "0123456789"
	for len(line) > 0 && len(prefix) > 0 {
		afterOurs, afterTheirs := bytes.TrimLeft(line, digits), bytes.TrimLeft(prefix, digits)
		switch {
		case len(afterOurs) < len(line) && len(afterTheirs) < len(prefix):
			line, prefix = afterOurs, afterTheirs
		case line[0] == prefix[0]:
			line, prefix = line[1:], prefix[1:]
		default:
			return line
		}
	}
	return line
}

// abandon gives up an object that did not end. A stray brace in a job's other output is no loss.
func (f *forward) abandon() {
	if f.framer.open() && (!f.indented || bytes.Contains(f.framer.out, []byte(`"type"`))) {
		f.skipped.line(f.framer.size)
	}
	f.framer.reset()
}
