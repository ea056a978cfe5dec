package view

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/internal/text/secret"
	"gatewalk/rules/pattern"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// The keys of an [Input].
var (
	keyLeft      = Key{Keys: []string{"left"}, Help: "Move back a character"}
	keyRight     = Key{Keys: []string{"right"}, Help: "Move on a character"}
	keyWordLeft  = Key{Keys: []string{"ctrl+left", "alt+left", "alt+b"}, Help: "Move back a word"}
	keyWordRight = Key{Keys: []string{"ctrl+right", "alt+right", "alt+f"}, Help: "Move on a word"}
	keyStart     = Key{Keys: []string{"home", "ctrl+a"}, Help: "Move to the start"}
	keyEnd       = Key{Keys: []string{"end", "ctrl+e"}, Help: "Move to the end"}
	keyBackspace = Key{Keys: []string{"backspace", "ctrl+h"}, Help: "Delete the character before the cursor"}
	keyDelete    = Key{Keys: []string{"delete", "ctrl+d"}, Help: "Delete the character under the cursor"}
	keyKillWord  = Key{Keys: []string{"ctrl+w", "alt+backspace"}, Help: "Delete the word before the cursor"}
	keyKillRest  = Key{Keys: []string{"ctrl+k"}, Help: "Delete to the end"}

	// KeyClear deletes all that stands before the cursor.
	KeyClear = Key{Keys: []string{"ctrl+u"}, Hint: "clear", Help: "Delete to the start"}
)

// InputKeys is the help for every field.
func InputKeys() KeyGroup {
	return KeyGroup{"In a field", []Key{
		keyLeft, keyRight, keyWordLeft, keyWordRight, keyStart, keyEnd,
		keyBackspace, keyDelete, keyKillWord, KeyClear, keyKillRest,
	}}
}

// Input is a field on one line. Unlike bubbles' textinput it keeps pasted line breaks, masks
// credentials as it draws, and neither blinks nor looks for a clipboard program.
type Input struct {
	Placeholder string
	text        string
	cursor      int // A byte offset.

	masked, maskedFrom string // Kept, so that a frame without an edit masks nothing.
}

// Text returns what was typed.
func (in *Input) Text() string { return in.text }

// Set replaces the text, and puts the cursor at its end.
func (in *Input) Set(text string) { in.text, in.cursor = text, len(text) }

// Insert adds text at the cursor.
func (in *Input) Insert(text string) { in.replace(in.cursor, in.cursor, text) }

func (in *Input) replace(from, to int, text string) {
	in.text, in.cursor = in.text[:from]+text+in.text[to:], from+len(text)
}

// Update edits the text, and reports whether the key was one of its own.
func (in *Input) Update(msg tea.KeyPressMsg) bool {
	before, after := in.text[:in.cursor], in.text[in.cursor:]
	_, back := utf8.DecodeLastRuneInString(before)
	_, on := utf8.DecodeRuneInString(after)
	inWord := func(r rune) bool { return !unicode.IsSpace(r) }
	wordStart := len(strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), inWord))
	switch {
	case msg.Text != "" && !msg.Mod.Contains(tea.ModAlt):
		in.Insert(msg.Text)
	case keyLeft.Matches(msg):
		in.cursor -= back
	case keyRight.Matches(msg):
		in.cursor += on
	case keyWordLeft.Matches(msg):
		in.cursor = wordStart
	case keyWordRight.Matches(msg):
		in.cursor = len(in.text) - len(strings.TrimLeftFunc(strings.TrimLeftFunc(after, unicode.IsSpace), inWord))
	case keyStart.Matches(msg):
		in.cursor = 0
	case keyEnd.Matches(msg):
		in.cursor = len(in.text)
	case keyBackspace.Matches(msg):
		in.replace(in.cursor-back, in.cursor, "")
	case keyDelete.Matches(msg):
		in.replace(in.cursor, in.cursor+on, "")
	case keyKillWord.Matches(msg):
		in.replace(wordStart, in.cursor, "")
	case KeyClear.Matches(msg):
		in.replace(0, in.cursor, "")
	case keyKillRest.Matches(msg):
		in.replace(in.cursor, len(in.text), "")
	default:
		return false
	}
	return true
}

// Render draws the field, scrolled so that the cursor is in sight. Marks are parts of the text to
// paint as wildcards, in order.
func (in *Input) Render(width int, focused bool, marks ...pattern.Span) string {
	if in.text == "" {
		line := theme.Muted.Paint(in.Placeholder)
		if focused {
			line = theme.Cursor.Paint(" ") + line
		}
		return layout.Truncate(line, width)
	}
	if in.maskedFrom != in.text {
		in.maskedFrom, in.masked = in.text, secret.Mask(in.text)
	}
	masked := in.masked
	if masked != in.text {
		marks = nil
	}
	// Only what might be in sight is painted, however much was pasted.
	reach := max(width, 1) * maxBytesPerCell
	paint := func(from, to int) string {
		return layout.PaintSpans(masked, runeStart(masked, from), runeStart(masked, to), marks, theme.Strong, theme.Wildcard)
	}
	if !focused {
		return layout.Truncate(paint(0, reach), width)
	}
	cursor := carryOffset(in.text, masked, in.cursor)
	under, _ := ansi.FirstGraphemeCluster(masked[cursor:], ansi.GraphemeWidth)
	rest := cursor + len(under)
	after := theme.Cursor.Paint(cmp.Or(layout.Escaped(under), " ")) + paint(rest, rest+reach)
	return layout.Truncate(layout.TruncateLeft(paint(cursor-reach, cursor), width-min(layout.Width(after), max(width/4, 1)))+after, width)
}

const maxBytesPerCell = 8

// runeStart returns the nearest offset from this one on that lies in the text and parts no character.
func runeStart(text string, offset int) int {
	offset = min(max(offset, 0), len(text))
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return offset
}

// carryOffset finds in an altered text the place of an offset in the original. An offset inside
// the altered part goes to that part's end.
func carryOffset(original, altered string, offset int) int {
	if strings.HasPrefix(altered, original[:offset]) {
		return offset
	}
	rest := original[offset:]
	rest = rest[max(len(rest)-len(altered), 0):]
	same := 0
	for same < len(rest) && rest[len(rest)-1-same] == altered[len(altered)-1-same] {
		same++
	}
	return runeStart(altered, len(altered)-same)
}
