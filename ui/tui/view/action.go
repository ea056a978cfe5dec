package view

import (
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/theme"
)

// Action is something that the user can do. What a key does, the footer, the menu and the manual
// all come from lists of these. Of two that share a key, the first that is enabled gets it.
type Action struct {
	key.Binding        // Its help is what the footer says. Without a description, the footer leaves it out.
	Does        string // For the menu and the manual. Without it, they leave it out.
	Run         func() tea.Cmd
}

// On makes an action. Its keys are parted by spaces, and spelt as bubbletea does: "x delete ctrl+f".
// One without keys is only in the menu.
func On(keys, does string, run func() tea.Cmd) Action {
	names := strings.Split(keys, " ")
	return Action{key.NewBinding(key.WithKeys(names...), key.WithHelp(KeyName(names[0]), "")), does, run}
}

// Mention is a hint in the footer for keys that a list or a field handles by itself.
func Mention(keys, hint string) Action {
	return Action{Binding: key.NewBinding(key.WithKeys(""), key.WithHelp(keys, hint))}
}

// Hint puts the action in the footer, in a word or two.
func (a Action) Hint(hint string) Action { return a.HintIf(true, hint) }

// HintIf is [Action.Hint] under a condition.
func (a Action) HintIf(condition bool, hint string) Action {
	if condition {
		a.SetHelp(a.Help().Key, hint)
	}
	return a
}

// If disables the action unless a condition holds.
func (a Action) If(condition bool) Action {
	a.SetEnabled(a.Enabled() && condition)
	return a
}

// When is [Action.If] for several.
func When(condition bool, actions ...Action) []Action {
	for i := range actions {
		actions[i] = actions[i].If(condition)
	}
	return actions
}

// Later is what an action runs whose work is done in the background.
func Later(work tea.Cmd) func() tea.Cmd { return func() tea.Cmd { return work } }

// Sends is what an action runs that only sends a message.
func Sends(msg tea.Msg) func() tea.Cmd { return Later(Send(msg)) }

// Just is what an action runs that needs no command.
func Just(do func()) func() tea.Cmd {
	return func() tea.Cmd {
		do()
		return nil
	}
}

// Offered returns the enabled actions, each with only the keys that reach it. One that is left
// without a key, because a field has the cursor, names its usual key in parentheses.
func Offered(actions []Action, typing bool) []Action {
	var offered []Action
	var taken []string
	for _, a := range actions {
		if !a.Enabled() {
			continue
		}
		keys := slices.DeleteFunc(slices.Clone(a.Keys()), func(name string) bool {
			return slices.Contains(taken, name) || typing && isForField(name)
		})
		switch {
		case a.Keys()[0] == "":
		case len(keys) > 0:
			a.SetHelp(KeyName(keys[0]), a.Help().Desc)
			taken = append(taken, keys...)
		case slices.Contains(taken, a.Keys()[0]):
			a.SetHelp("", "")
		default:
			a.SetHelp("("+a.Help().Key+")", "")
		}
		a.SetKeys(keys...)
		offered = append(offered, a)
	}
	return offered
}

// YieldsToField reports whether an action that is [Offered] has lost all its keys to a field.
func (a Action) YieldsToField() bool { return len(a.Keys()) == 0 && a.Help().Key != "" }

func isForField(name string) bool {
	return utf8.RuneCountInString(name) == 1 || slices.Contains([]string{"space", "left", "right", "delete"}, name)
}

// Pressed returns the action that a key runs, of those that are [Offered]. Pasted text runs none,
// even if it spells a key's name.
func Pressed(msg tea.KeyPressMsg, offered []Action) (Action, bool) {
	i := slices.IndexFunc(offered, func(a Action) bool { return a.Run != nil && key.Matches(msg, a.Binding) })
	if i < 0 || IsPaste(msg) {
		return Action{}, false
	}
	return offered[i], true
}

var arrows = strings.NewReplacer("pgup", "pgup", "pgdown", "pgdown", "up", "↑", "down", "↓", "left", "←", "right", "→")

// KeyName spells a key as people read it.
func KeyName(name string) string { return arrows.Replace(name) }

// Hints draws as many of the actions' hints as fit in a width.
func Hints(width int, actions ...Action) string {
	var hinted []key.Binding
	for _, a := range actions {
		if a.Help().Desc != "" {
			hinted = append(hinted, a.Binding)
		}
	}
	line := help.Model{ShortSeparator: "  "}
	line.Styles.ShortKey, line.Styles.ShortDesc = theme.Accent.Style(), theme.Muted.Style()
	line.SetWidth(max(width, 1))
	return line.ShortHelpView(hinted)
}

// Paste makes pasted text one key press, so that it reaches whichever field has the cursor.
func Paste(text string) tea.KeyPressMsg {
	// Terminals send a pasted line break as a carriage return.
	text = strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n")
	return tea.KeyPressMsg{Code: tea.KeyExtended, Text: text}
}

// IsPaste reports whether a key press brings more than one character at once.
func IsPaste(msg tea.KeyPressMsg) bool { return msg.Code == tea.KeyExtended }

// Keys of the app that sentences name.
const (
	KeyHeadless = "ctrl+p"
	KeySetup    = "ctrl+o"
)
