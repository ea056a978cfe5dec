package view

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// Key is a binding. The footer, the help and docs/keys.md are all made from these.
type Key struct {
	Keys  []string // As bubbletea spells them: "enter", "ctrl+f", " ".
	Label string   // As people read them; empty to derive it from Keys.
	Hint  string   // A word or two, for the footer.
	Help  string   // What it does, for the help.
}

// KeyGroup is the keys of one state of a view, such as "While typing".
type KeyGroup struct {
	Title string
	Keys  []Key
}

// Matches reports whether a key press is this binding. Pasted text never is, nor letters that
// arrive together and spell a key's name, as in "docker compose up".
func (k Key) Matches(msg tea.KeyMsg) bool {
	return !msg.Paste && len(msg.Runes) <= 1 && slices.Contains(k.Keys, msg.String())
}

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
		case " ":
			names[i] = "space"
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
	var line strings.Builder
	for _, key := range keys {
		hint := theme.Accent.Paint(key.Name()) + " " + theme.Muted.Paint(key.Hint)
		if line.Len() > 0 {
			hint = theme.Faint.Paint(" · ") + hint
		}
		if width -= layout.Width(hint); width < 0 {
			break
		}
		line.WriteString(hint)
	}
	return line.String()
}

// Keys that the app handles, and that a view may point to.
var (
	KeyMode     = Key{Keys: []string{"shift+tab"}, Hint: "mode", Help: "Try the next permission mode"}
	KeyHeadless = Key{Keys: []string{"ctrl+p"}, Hint: "headless", Help: "Add or remove -p: a headless run, with nobody to ask"}
	KeyViews    = Key{Keys: []string{"1", "2", "3", "4"}, Label: "1-4", Hint: "views", Help: "Go to a view"}
	KeySetup    = Key{Keys: []string{"ctrl+o"}, Hint: "demo", Help: "Open the demo; from an example, go back to your own settings"}
)
