package history

import (
	"bytes"
	"unicode/utf8"
)

const (
	// textKept is how much of each end of a long string is kept. The client's own words in a
	// result stand at its start or its end.
	textKept = 512
	// inputKept is the same for a string in a call's input.
	inputKept = 64 << 10
	// maxFrame is the most that an event may hold once its strings are cut.
	maxFrame = 4 << 20
	maxDepth = 200
	// ellipsis stands for the middle of a string that was cut.
	ellipsis = "…"
)

// framer takes one JSON object in pieces and keeps an abridged copy: long strings lose their
// middle, and a tool's structured output is dropped. That bounds memory whatever a line's length,
// and leaves little for the parser to do.
type framer struct {
	out    []byte
	size   int64 // Bytes taken.
	depth  int
	broken bool

	inString bool
	escaped  bool // The piece ended in a backslash that escapes the next byte.
	start    int  // Where the latest string's content starts in out.
	cut      bool // Whether the open string has lost its middle.

	inputDepth int // The depth of the call's input that is open, or 0.
	dropDepth  int // The depth of the value that is being dropped, or 0.
}

func (f *framer) reset() { *f = framer{out: f.out[:0]} }

// open reports whether an object has begun and not ended.
func (f *framer) open() bool { return f.depth > 0 }

// take reads on in an object, which starts at the first byte given after a reset. It returns what
// follows the object's end.
func (f *framer) take(piece []byte) (rest []byte) {
	rest = piece
	for len(rest) > 0 {
		if f.inString {
			rest = f.takeString(rest)
			continue
		}
		f.takeMark(rest[0])
		if rest = rest[1:]; !f.open() {
			break
		}
	}
	f.size += int64(len(piece) - len(rest))
	return rest
}

// takeMark takes one byte that stands outside strings.
func (f *framer) takeMark(c byte) {
	switch c {
	case ' ', '\t', '\r', '\n':
		return
	case '"':
		f.inString, f.cut, f.start = true, false, len(f.out)+1
	case '{', '[':
		f.depth++
		if f.enter(); f.dropDepth == f.depth {
			f.out = append(f.out, c)
		}
	case '}', ']':
		if f.depth == f.inputDepth {
			f.inputDepth = 0
		}
		if f.depth == f.dropDepth {
			f.dropDepth = 0
		}
		f.depth--
	}
	f.broken = f.broken || len(f.out) > maxFrame
	if f.keeps() {
		f.out = append(f.out, c)
	}
}

// enter notes what the object or array that just opened is the value of.
func (f *framer) enter() {
	f.broken = f.broken || f.depth > maxDepth
	if !f.keeps() || f.inputDepth > 0 || len(f.out) < f.start+2 {
		return
	}
	switch string(f.out[f.start:]) {
	case `input":`, `tool_input":`:
		f.inputDepth = f.depth
	case `toolUseResult":`, `tool_use_result":`, `usage":`, `wireToolInputs":`:
		f.dropDepth = f.depth
	}
}

func (f *framer) keeps() bool { return f.dropDepth == 0 && !f.broken }

func (f *framer) takeString(piece []byte) (rest []byte) {
	end := f.stringEnd(piece)
	if end < 0 {
		f.keepText(piece)
		return nil
	}
	f.keepText(piece[:end])
	if f.inString = false; f.keeps() {
		if f.cut {
			f.mend()
		}
		f.out = append(f.out, '"')
	}
	return piece[end+1:]
}

// stringEnd finds the quote that closes the open string, or returns -1.
func (f *framer) stringEnd(piece []byte) int {
	from := 0
	if f.escaped {
		from, f.escaped = 1, false
	}
	for {
		i := bytes.IndexByte(piece[from:], '"')
		if i < 0 {
			f.escaped = endsInEscape(piece[from:])
			return -1
		}
		if !endsInEscape(piece[from : from+i]) {
			return from + i
		}
		from += i + 1
	}
}

func endsInEscape(text []byte) bool {
	odd := false
	for i := len(text) - 1; i >= 0 && text[i] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

func (f *framer) kept() int {
	if f.inputDepth > 0 {
		return inputKept
	}
	return textKept
}

// keepText adds to the open string, of which the first and the last bytes stay.
func (f *framer) keepText(text []byte) {
	if !f.keeps() {
		return
	}
	kept := f.kept()
	fits := min(len(text), f.start+2*kept-len(f.out))
	f.out, text = append(f.out, text[:fits]...), text[fits:]
	if len(text) == 0 {
		return
	}
	f.cut = true
	tail := f.out[f.start+kept:]
	text = text[max(0, len(text)-kept):]
	copy(tail[copy(tail, tail[len(text):]):], text)
}

// mend joins the two ends of a cut string with an ellipsis, splitting no escape and no character.
func (f *framer) mend() {
	const longestEscape = len(`\u0000`)
	clean := func(text []byte, at int) bool {
		return utf8.RuneStart(text[at]) && bytes.IndexByte(text[at-longestEscape:at], '\\') < 0
	}
	head, tail := f.out[f.start:f.start+f.kept()], f.out[f.start+f.kept():]
	end, from := len(head)-1, longestEscape
	for end >= longestEscape && !clean(head, end) {
		end--
	}
	if end < longestEscape {
		end = 0
	}
	for from < len(tail) && !clean(tail, from) {
		from++
	}
	f.out = append(append(f.out[:f.start+end], ellipsis...), tail[from:]...)
}
