package view

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/report"
	"gatewalk/ui/theme"
)

// The keys of a [Search].
var (
	KeySearch      = Key{Keys: []string{"/"}, Hint: "search", Help: "Search"}
	KeyKeepSearch  = Key{Keys: []string{"enter", "down"}, Hint: "keep", Help: "Keep the search, and go to its results"}
	KeyClearSearch = Key{Keys: []string{"esc"}, Hint: "clear", Help: "Clear the search"}
)

// Search is a line that narrows a list.
type Search struct {
	Input
	Typing bool
	words  []string
}

// Update starts, edits or ends the search, and reports whether the key was one of its own.
func (s *Search) Update(msg tea.KeyPressMsg) bool {
	switch {
	case KeyClearSearch.Matches(msg) && s.Active():
		s.Set("")
		s.Typing = false
	case !s.Typing:
		s.Typing = KeySearch.Matches(msg)
		return s.Typing
	case KeyKeepSearch.Matches(msg):
		s.Typing = false
	default:
		s.Input.Update(msg)
	}
	s.words = strings.Fields(strings.ToLower(s.Text()))
	return true
}

// Active reports whether there is a search line to draw.
func (s *Search) Active() bool { return s.Typing || s.Text() != "" }

// Matches reports whether a text, in lower case, holds every word of the search.
func (s *Search) Matches(lower string) bool { return report.HoldsAll(lower, s.words) }

// Line draws the search.
func (s *Search) Line(width int) string {
	return theme.Accent.Paint("/ ") + s.Render(width-2, s.Typing)
}
