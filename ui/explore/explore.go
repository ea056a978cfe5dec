// Package explore is the view in which one types a call and watches it pass the gates.
package explore

import (
	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/ui/view"
)

// Type is the message that puts a text in the field, as if it had been typed.
type Type struct{ Text string }

// View is the Explore view.
type View struct{ input view.Input }

// New makes the view.
func New() *View { return &View{} }

// Title implements [view.View].
func (*View) Title() string { return "Explore" }

// Update implements [view.View].
func (*View) Update(*view.Session, tea.Msg) tea.Cmd { return nil }

// Render implements [view.View].
func (v *View) Render(_ *view.Session, width, _ int) []string {
	return []string{v.input.Render(width, true)}
}

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup { return nil }

// Hints implements [view.View].
func (*View) Hints() []view.Key { return nil }

// Typing implements [view.View].
func (*View) Typing() bool { return false }
