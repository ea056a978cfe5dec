package view

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Key is a binding. The footer, the help and docs/keys.md are all made from these.
type Key struct {
	Keys  []string // As bubbletea spells them: "enter", "ctrl+f", "space".
	Label string   // As people read them; empty to derive it from Keys.
	Hint  string   // A word or two, for the footer.
	Help  string   // What it does, for the help.
}

// KeyGroup is the keys of one state of a view, such as "While typing".
type KeyGroup struct {
	Title string
	Keys  []Key
}

// Matches reports whether a key press is this binding. Pasted text never is, even if it spells a key's name.
func (k Key) Matches(msg tea.KeyPressMsg) bool {
	return !IsPaste(msg) && slices.Contains(k.Keys, msg.String())
}

// Paste makes pasted text one key press, so that it reaches whichever field has the cursor.
func Paste(text string) tea.KeyPressMsg {
	// Terminals send a pasted line break as a carriage return.
	text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	return tea.KeyPressMsg{Code: tea.KeyExtended, Text: text}
}

// IsPaste reports whether a key press brings more than one character at once.
func IsPaste(msg tea.KeyPressMsg) bool { return msg.Code == tea.KeyExtended }

// As returns the binding with another hint.
func (k Key) As(hint string) Key {
	k.Hint = hint
	return k
}

// Name spells the usual way to press it.
func (k Key) Name() string { return k.Names()[0] }

// Names spells each way to press it.
func (k Key) Names() []string {
	if k.Label != "" {
		return []string{k.Label}
	}
	names := slices.Clone(k.Keys)
	for i, name := range names {
		switch name {
		case "up":
			names[i] = "↑"
		case "down":
			names[i] = "↓"
		case "left":
			names[i] = "←"
		case "right":
			names[i] = "→"
		}
	}
	return names
}

// HintLine draws as many of the keys as fit in a width.
func HintLine(keys []Key, width int) string {
	var line, separator string
	for _, k := range keys {
		hint := separator + theme.Accent.Paint(k.Name()) + " " + theme.Muted.Paint(k.Hint)
		if width -= layout.Width(hint); width < 0 {
			break
		}
		line, separator = line+hint, theme.Faint.Paint(" · ")
	}
	return line
}

// Keys that the app handles, and that a view may point to.
var (
	KeyMode     = Key{Keys: []string{"shift+tab"}, Hint: "mode", Help: "Try the next permission mode"}
	KeyHeadless = Key{Keys: []string{"ctrl+p"}, Hint: "headless", Help: "Add or remove -p: a headless run, with nobody to ask"}
	KeyViews    = Key{Keys: []string{"1", "2", "3", "4"}, Label: "1-4", Hint: "views", Help: "Go to a view"}
	KeySetup    = Key{Keys: []string{"ctrl+o"}, Hint: "demo", Help: "Open the demo; from an example, go back to your own settings"}
)
