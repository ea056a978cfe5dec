// Package historyview is the History view: the calls that Claude Code really made in
// this project, and the rules that would remove most prompts.
package historyview

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/rules"
	"gatewalk/ui/layout"
	"gatewalk/ui/report"
	"gatewalk/ui/tui/view"
)

// page is one of the view's three lists.
type page int

const (
	allCalls page = iota
	notableCalls
	mostPrompts
	pages
)

var (
	keyOpen         = view.Key{Keys: []string{"enter"}, Hint: "explore", Help: "Open the call in Explore; on a suggested rule, preview adding it"}
	keyNextPage     = view.Key{Keys: []string{"tab", "right", "l"}, Hint: "next page", Help: "Go to the next page: all calls, refused or asked, what prompts most"}
	keyPreviousPage = view.Key{Keys: []string{"left", "h"}, Help: "Go to the page before"}
)

// View is the History view.
type View struct {
	reader *reader
	base   *rules.Policy
	read   read // The latest from the reader.
	// awaiting is true from the moment that the view asks to hear of the next change until it does.
	awaiting bool
	live     bool
	shown    bool // It has been in front, so that stories are worth working out.

	page   page
	list   view.List
	search view.Search
	rows   []*entry // The calls that the page and the search leave.

	asked *entry // The call whose story was last asked for.
	told  told

	summary *replay.Summary // Nil until it is known.
}

// told is the story of a call.
type told struct {
	entry *entry
	story *report.Story
	err   error
}

// New makes the view.
func New() *View { return &View{} }

// Title implements [view.View].
func (*View) Title() string { return "History" }

// Typing implements [view.View].
func (v *View) Typing() bool { return v.search.Typing }

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "Looking", Keys: []view.Key{keyOpen, keyNextPage, keyPreviousPage, view.KeySearch, view.KeyClearSearch}},
	}
}

// Hints implements [view.View].
func (v *View) Hints() []view.Key {
	switch group := v.selectedGroup(); {
	case v.search.Typing:
		return []view.Key{view.KeyKeepSearch, view.KeyClearSearch}
	case group != nil && group.Rules != nil:
		return []view.Key{keyOpen.As("add rule"), view.KeySelect, keyNextPage}
	case group != nil:
		return []view.Key{keyOpen, view.KeySelect, keyNextPage}
	case v.search.Active() && v.page != mostPrompts:
		return []view.Key{keyOpen, view.KeySelect, view.KeyClearSearch, keyNextPage}
	case v.selected() == nil:
		return []view.Key{keyNextPage, view.KeySetup}
	}
	return []view.Key{keyOpen, view.KeySelect, keyNextPage, view.KeySearch}
}

// Update implements [view.View].
func (v *View) Update(s *view.Session, msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case view.Changed:
		cmd = v.adopt(s)
	case view.Shown:
		v.shown = true
	case tea.KeyPressMsg:
		cmd = v.press(s, msg)
	case read:
		if msg.from == v.reader {
			cmd = v.show(s, msg)
		}
	case grown:
		if msg.from == v.reader {
			cmd = v.refresh(s, msg.err)
		}
	case summarised:
		if msg.from == v.reader {
			v.summary = &msg.summary
		}
	case told:
		if msg.entry == v.asked {
			v.told = msg
		}
	default:
		return nil
	}
	return tea.Batch(cmd, v.tell(s))
}

// adopt starts reading for another set-up, or looks at the same logs under new settings.
func (v *View) adopt(s *view.Session) tea.Cmd {
	if s.Base == v.base {
		return nil
	}
	v.base, v.asked = s.Base, nil
	if old := v.reader; old != nil {
		if old.setup.Example == s.Example && old.setup.Host.Dir == s.Host.Dir {
			return old.readAll(s)
		}
		old.stop()
	}
	*v = View{reader: newReader(s), base: s.Base, shown: v.shown}
	return v.reader.readLatest
}

func (v *View) show(s *view.Session, msg read) tea.Cmd {
	if !msg.complete && v.read.complete {
		return nil
	}
	selected := v.selected()
	v.read = msg
	v.filter()
	// At the top the cursor follows the newest call. Anywhere else it stays on its own.
	if selected != nil && v.list.Cursor > 0 {
		v.list.Cursor = max(0, slices.IndexFunc(v.rows, func(e *entry) bool { return e.key() == selected.key() }))
	}
	var cmds []tea.Cmd
	if len(msg.lists.all) > 0 {
		msg.recorded.Latest = make([]history.Record, len(msg.lists.all))
		for i, e := range msg.lists.all {
			msg.recorded.Latest[i] = e.Record
		}
		msg.recorded.Client = msg.lists.all[0].Version
		cmds = append(cmds, view.Send(msg.recorded))
	}
	if !msg.complete {
		return tea.Batch(append(cmds, v.reader.readAll(s))...)
	}
	if !v.awaiting {
		v.awaiting = true
		cmds = append(cmds, view.Send(view.Await{Wait: v.reader.await}))
	}
	return tea.Batch(append(cmds, v.summarise(s))...)
}

func (v *View) refresh(s *view.Session, err error) tea.Cmd {
	if v.live = err == nil; !v.live {
		v.read.skipped = append(slices.Clip(v.read.skipped), "New calls will not appear: "+layout.OneLine(err.Error())+".")
		return nil
	}
	v.awaiting = false
	return v.reader.readNew(s)
}

func (v *View) summarise(s *view.Session) tea.Cmd {
	if v.page != mostPrompts || !v.read.complete {
		return nil
	}
	return v.reader.summarise(s)
}

// tell asks for the story of the selected call, if it has not yet.
func (v *View) tell(s *view.Session) tea.Cmd {
	selected := v.selected()
	if !v.shown || selected == nil || selected == v.asked {
		return nil
	}
	v.asked = selected
	return func() tea.Msg {
		r, err := s.Replayer().Replay(selected.Record)
		if err != nil {
			return told{entry: selected, err: err}
		}
		return told{entry: selected, story: report.NewStory(r)}
	}
}

func (v *View) press(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch before := v.search.Text(); {
	case v.page != mostPrompts && v.search.Update(msg):
		if v.search.Text() != before {
			v.list.Cursor = 0
			v.filter()
		}
	case keyNextPage.Matches(msg):
		return v.turn(s, 1)
	case keyPreviousPage.Matches(msg):
		return v.turn(s, pages-1)
	case keyOpen.Matches(msg):
		return v.open()
	default:
		v.list.Update(msg, v.count())
	}
	return nil
}

func (v *View) turn(s *view.Session, by page) tea.Cmd {
	v.page, v.list, v.summary = (v.page+by)%pages, view.List{}, nil
	v.filter()
	return v.summarise(s)
}

func (v *View) open() tea.Cmd {
	switch group, selected := v.selectedGroup(), v.selected(); {
	case group != nil && group.Rules != nil:
		return view.Send(view.Apply{Title: "Allow " + group.Label, Change: rules.Change{Add: group.Rules}})
	case group != nil:
		return walkThrough(group.Example)
	case selected != nil:
		return walkThrough(selected.Record)
	}
	return nil
}

func walkThrough(record history.Record) tea.Cmd {
	return view.Send(view.OpenCall{Call: record.Call, Record: &record})
}

func (v *View) filter() {
	v.rows = nil
	if v.page == mostPrompts {
		return
	}
	for _, e := range v.entries() {
		if v.search.Matches(e.search) {
			v.rows = append(v.rows, e)
		}
	}
}

func (v *View) entries() []*entry {
	if v.page == notableCalls {
		return v.read.lists.notable
	}
	return v.read.lists.all
}

func (v *View) count() int {
	if v.page == mostPrompts && v.summary != nil {
		return len(v.summary.Groups)
	}
	return len(v.rows)
}

func (v *View) selected() *entry {
	if v.list.Cursor >= len(v.rows) {
		return nil
	}
	return v.rows[v.list.Cursor]
}

func (v *View) selectedGroup() *replay.Group {
	if v.page != mostPrompts || v.list.Cursor >= v.count() {
		return nil
	}
	return &v.summary.Groups[v.list.Cursor]
}
