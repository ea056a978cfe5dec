package view

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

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

// Input is a text field. Unlike bubbles' textinput and textarea it masks credentials as it draws,
// marks parts of the text, and does not look for a clipboard program as every command starts.
type Input struct {
	Placeholder string
	text        string
	cursor      int // A byte offset.

	// Kept, so that a frame without an edit masks nothing.
	wrapped     *layout.Call
	wrappedFrom string
	wrappedTo   int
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

// Render draws the field on one line, scrolled so that the cursor is in sight.
func (in *Input) Render(width int, focused bool) string {
	if in.text == "" {
		line := theme.Muted.Paint(in.Placeholder)
		if focused {
			line = theme.Cursor.Paint(" ") + line
		}
		return layout.Truncate(line, width)
	}
	if !focused {
		return theme.Strong.Paint(layout.Excerpt(in.text, width))
	}
	before, after := in.Wrapped(width).Split(in.cursor, width)
	under, _ := ansi.FirstGraphemeCluster(after, ansi.GraphemeWidth)
	after = theme.Cursor.Paint(cmp.Or(under, " ")) + theme.Strong.Paint(after[len(under):])
	return layout.Truncate(layout.TruncateLeft(theme.Strong.Paint(before), width-min(layout.Width(after), max(width/4, 1)))+after, width)
}

// Wrapped returns the text in rows of a width.
func (in *Input) Wrapped(width int) *layout.Call {
	if in.wrapped == nil || in.wrappedFrom != in.text || in.wrappedTo != width {
		in.wrapped, in.wrappedFrom, in.wrappedTo = layout.WrapCall(in.text, width), in.text, width
	}
	return in.wrapped
}

// Lines draws the field over several lines, after a lead of two cells: see [layout.Call.Lines].
func (in *Input) Lines(lead string, marks []layout.Mark, focused bool, width, height int) []string {
	if in.text == "" {
		return layout.Fill([]string{lead + in.Render(width-2, focused)}, height)
	}
	cursor := in.cursor
	if !focused {
		cursor = layout.NoCursor
	}
	return in.Wrapped(width-2).Lines(lead, marks, cursor, height)
}
