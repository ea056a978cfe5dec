// Package rulesview is the Rules view: every rule, what lint finds, and the sources and tools.
package rulesview

import (
	tea "charm.land/bubbletea/v2"

	"gatewalk/rules"
	"gatewalk/rules/advice/lint"
	"gatewalk/ui/tui/view"
)

type page uint8

const (
	rulesPage page = iota
	findingsPage
	setupPage
	runsPage
	pages
)

// isText reports whether a page is text to scroll, without rows.
func (p page) isText() bool { return p >= setupPage }

// View is the Rules view.
type View struct {
	page     page
	grouping grouping
	search   view.Search
	lists    [pages]view.List
	source   view.SourcePane

	form   *form                // Not nil while a new rule is typed.
	moving []*rules.Rule        // Not empty while their new scope is chosen.
	picked map[*rules.Rule]bool // The rules that the next action is for, if any are.

	// Linting waits until the view is first shown, and then runs in the background.
	shown   bool
	linting *rules.Policy
	linted

	session *view.Session // The one that all was made for.
	all     []row         // The page's rows.
	rows    []row         // Those that the search leaves.
	wanted  *view.RuleKey // A rule to select as soon as it is listed.

	setup      []string // The lines of a page of text.
	setupWidth int
}

// linted is lint's result for a policy.
type linted struct {
	base      *rules.Policy
	found     []lint.Finding
	marks     map[*rules.Rule]lint.Finding
	removable int
}

// isAbout reports whether the findings are those of a session's files, and not of earlier ones.
func (l linted) isAbout(s *view.Session) bool { return l.base == s.Base }

// New makes the view.
func New() *View { return &View{} }

// Title implements [view.View].
func (*View) Title() string { return "Rules" }

// Typing implements [view.View].
func (v *View) Typing() bool { return v.form != nil || v.search.Typing || v.moving != nil }

// Update implements [view.View].
func (v *View) Update(s *view.Session, msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case view.Shown:
		v.shown = true
		v.sync(s)
		return v.lint(s)
	case view.Changed:
		if v.shown {
			v.sync(s) // The footer's hints are asked for before the rows are drawn.
		}
		return v.lint(s)
	case linted:
		if msg.isAbout(s) {
			v.linted, v.session = msg, nil
			v.sync(s)
		}
	case tea.KeyPressMsg:
		v.sync(s)
		return v.press(s, msg)
	}
	return nil
}

func (v *View) lint(s *view.Session) tea.Cmd {
	if !v.shown || v.linting == s.Base {
		return nil
	}
	v.linting, v.moving, v.picked = s.Base, nil, nil
	return func() tea.Msg {
		found := lint.Run(s.Base)
		return linted{s.Base, found, lint.Marks(found), len(lint.Tidy(found).Off)}
	}
}

func (v *View) press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case v.form != nil:
		return v.pressInForm(s, msg)
	case v.moving != nil:
		return v.move(s, msg)
	case !v.page.isText() && v.search.Update(msg):
		v.filter()
		v.lists[v.page].Cursor = v.firstEntry()
	case keyUnpick.Matches(msg):
		v.picked = nil
	case keyNextPage.Matches(msg):
		v.turnTo(s, (v.page+1)%pages)
	case keyPreviousPage.Matches(msg):
		v.turnTo(s, (v.page+pages-1)%pages)
	case v.page.isText():
		v.lists[v.page].Update(msg, len(v.setup))
	case v.lists[v.page].Update(msg, len(v.rows)):
	case keyGroup.Matches(msg) && v.page == rulesPage:
		v.grouping, v.session = (v.grouping+1)%groupings, nil
		v.sync(s)
	case keyPick.Matches(msg):
		v.pickHere(s)
	case keyPickAll.Matches(msg):
		v.toggle(s, v.rows)
	case keyTry.Matches(msg):
		v.form = newForm(s.Policy)
	default:
		return v.act(s, msg)
	}
	return nil
}

func (v *View) turnTo(s *view.Session, to page) {
	v.page, v.search, v.session, v.rows, v.picked = to, view.Search{}, nil, nil, nil
	v.sync(s)
}

// selected returns the row under the cursor, or an empty one.
func (v *View) selected() row {
	if cursor := v.lists[v.page].Cursor; cursor < len(v.rows) {
		return v.rows[cursor]
	}
	return row{}
}
