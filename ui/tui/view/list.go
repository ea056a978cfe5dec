package view

import (
	"slices"
	"strconv"

	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/theme"
)

// The keys of a [List].
var (
	keyUp       = Key{Keys: []string{"up", "k"}, Help: "Select the row above"}
	keyDown     = Key{Keys: []string{"down", "j"}, Help: "Select the row below"}
	keyPageUp   = Key{Keys: []string{"pgup"}, Help: "Go up a page"}
	keyPageDown = Key{Keys: []string{"pgdown"}, Help: "Go down a page"}
	keyFirst    = Key{Keys: []string{"home", "g"}, Help: "Go to the first row"}
	keyLast     = Key{Keys: []string{"end", "G"}, Help: "Go to the last row"}

	// KeySelect stands for them all in a footer.
	KeySelect = Key{Label: "↑↓", Hint: "select"}
)

// ListKeys is the help for every list.
func ListKeys() KeyGroup {
	return KeyGroup{"In a list", []Key{keyUp, keyDown, keyPageUp, keyPageDown, keyFirst, keyLast}}
}

// List is a cursor and a scroll position over rows that its owner holds. It draws only the rows in
// sight, so their number does not matter.
type List struct {
	Cursor      int
	top, height int
}

// Update moves the cursor among count rows, and reports whether the key was one of its own.
func (l *List) Update(msg tea.KeyPressMsg, count int) bool {
	switch {
	case keyUp.Matches(msg):
		l.Cursor--
	case keyDown.Matches(msg):
		l.Cursor++
	case keyPageUp.Matches(msg):
		l.Cursor -= max(l.height, 1)
	case keyPageDown.Matches(msg):
		l.Cursor += max(l.height, 1)
	case keyFirst.Matches(msg):
		l.Cursor = 0
	case keyLast.Matches(msg):
		l.Cursor = count - 1
	default:
		return false
	}
	l.Cursor = max(min(l.Cursor, count-1), 0)
	return true
}

// Render draws the rows in sight, each after two cells for the cursor's mark.
func (l *List) Render(count, height int, row func(i int) string) []string {
	l.height = height
	l.Cursor = max(min(l.Cursor, count-1), 0)
	l.top = max(min(l.top, l.Cursor, count-height), l.Cursor-height+1, 0)
	var lines []string
	for i := l.top; i < min(l.top+height, count); i++ {
		lines = append(lines, Gutter(i == l.Cursor)+row(i))
	}
	return lines
}

// Scroll returns the lines in sight of a text without rows. There the cursor is the first of them,
// so that each key scrolls.
func (l *List) Scroll(lines []string, height int) []string {
	l.height, l.Cursor = height, max(min(l.Cursor, len(lines)-height), 0)
	return lines[l.Cursor:min(l.Cursor+height, len(lines))]
}

// Position is "3/40" if not all the rows were in sight when it was last drawn, for [Pane.Note].
func (l *List) Position(count int) string {
	if count <= l.height {
		return ""
	}
	return strconv.Itoa(l.Cursor+1) + "/" + strconv.Itoa(count)
}

// Gutter is the two cells before a row.
func Gutter(selected bool) string {
	if selected {
		return theme.Accent.Paint(theme.Selected) + " "
	}
	return "  "
}

// Cycle goes some places on from an item, or back, and starts again at either end.
func Cycle[T comparable](ring []T, from T, by int) T {
	return ring[(slices.Index(ring, from)+by+len(ring))%len(ring)]
}
