package view

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"gatewalk/rules"
	"gatewalk/rules/secret"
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
}

// Text returns what was typed.
func (in *Input) Text() string { return in.text }

// Set replaces the text, and puts the cursor at its end.
func (in *Input) Set(text string) { in.text, in.cursor = text, len(text) }

// AtEnd reports whether the cursor is after the last character.
func (in *Input) AtEnd() bool { return in.cursor == len(in.text) }

// Insert adds text at the cursor.
func (in *Input) Insert(text string) { in.replace(in.cursor, in.cursor, text) }

func (in *Input) replace(from, to int, text string) {
	in.text, in.cursor = in.text[:from]+text+in.text[to:], from+len(text)
}

// Update edits the text, and reports whether the key was one of its own.
func (in *Input) Update(msg tea.KeyMsg) bool {
	before, after := in.text[:in.cursor], in.text[in.cursor:]
	_, back := utf8.DecodeLastRuneInString(before)
	_, on := utf8.DecodeRuneInString(after)
	inWord := func(r rune) bool { return !unicode.IsSpace(r) }
	wordStart := len(strings.TrimRightFunc(strings.TrimRightFunc(before, unicode.IsSpace), inWord))
	switch {
	case msg.Paste:
		// Terminals send a pasted line break as a carriage return.
		in.Insert(strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(msg.Runes)), "\n"))
	case msg.Type == tea.KeySpace:
		in.Insert(" ")
	case msg.Type == tea.KeyRunes && !msg.Alt:
		in.Insert(string(msg.Runes))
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

// Render draws the field, scrolled so that the cursor is in sight.
func (in *Input) Render(width int, focused bool) string {
	return in.RenderWith(Extras{}, width, focused)
}

// Extras are what an [Input] can draw besides its text.
type Extras struct {
	Suggestion string       // Safe text that would follow, shown if the cursor is at the end.
	Marks      []rules.Span // Parts of the text to paint as wildcards, in order.
}

// RenderWith is Render with extras.
func (in *Input) RenderWith(extras Extras, width int, focused bool) string {
	masked := secret.Mask(in.text)
	if masked != in.text {
		extras = Extras{}
	}
	paint := func(from, to int) string {
		return paintSpans(masked, from, to, extras.Marks, theme.Strong, theme.Wildcard)
	}
	if in.text == "" {
		extras.Suggestion = in.Placeholder
	}
	switch {
	case focused:
	case in.text == "":
		return theme.Muted.Paint(Truncate(in.Placeholder, width))
	default:
		return Truncate(paint(0, len(masked)), width)
	}
	cursor := carryOffset(in.text, masked, in.cursor)
	under, _ := ansi.FirstGraphemeCluster(masked[cursor:], ansi.GraphemeWidth)
	after := paint(cursor+len(under), len(masked))
	if under == "" {
		under, _ = ansi.FirstGraphemeCluster(extras.Suggestion+" ", ansi.GraphemeWidth)
		after = theme.Muted.Paint(strings.TrimPrefix(extras.Suggestion, under))
	}
	after = theme.Cursor.Paint(Escaped(under)) + after
	return Truncate(TruncateLeft(paint(0, cursor), width-min(Width(after), max(width/4, 1)))+after, width)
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
	at := len(altered) - same
	for at < len(altered) && !utf8.RuneStart(altered[at]) {
		at++
	}
	return at
}
