// Package historyview is the explorer's History tab: the calls that Claude Code really made in
// this project, and the rules that would remove most prompts.
package historyview

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"gatewalk/rules"
	"gatewalk/settings/history"
	"gatewalk/settings/history/replay"
	"gatewalk/ui/layout"
	"gatewalk/ui/story"
	"gatewalk/ui/view"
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
	keyOpen     = view.Key{Keys: []string{"enter"}, Hint: "walk", Help: "Open the call in the walk; on a suggested rule, preview adding it"}
	keyNextPage = view.Key{Keys: []string{"tab", "right", "l"}, Hint: "next list", Help: "Show the next list: all calls, refused or asked, what prompts most"}
	keyLastPage = view.Key{Keys: []string{"left", "h"}, Help: "Show the previous list"}
)

// History is the view.
type History struct {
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
	story *story.Story
	err   error
}

// New makes the view.
func New() *History { return &History{} }

// Title implements [view.View].
func (*History) Title() string { return "History" }

// Typing implements [view.View].
func (h *History) Typing() bool { return h.search.Typing }

// Keys implements [view.View].
func (*History) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "History", Keys: []view.Key{keyOpen, keyNextPage, keyLastPage, view.KeySearch, view.KeyClearSearch}},
		view.ListKeys(),
	}
}

// Hints implements [view.View].
func (h *History) Hints() []view.Key {
	switch group := h.selectedGroup(); {
	case h.search.Typing:
		return []view.Key{view.KeyKeepSearch, view.KeyClearSearch}
	case group != nil && group.Rules != nil:
		return []view.Key{keyOpen.As("add rule"), view.KeySelect, keyNextPage}
	case group != nil:
		return []view.Key{keyOpen, view.KeySelect, keyNextPage}
	case h.search.Active() && h.page != mostPrompts:
		return []view.Key{keyOpen, view.KeySelect, view.KeyClearSearch, keyNextPage}
	case h.selected() == nil:
		return []view.Key{keyNextPage, view.KeySetup}
	}
	return []view.Key{keyOpen, view.KeySelect, keyNextPage, view.KeySearch}
}

// Update implements [view.View].
func (h *History) Update(s *view.Session, msg tea.Msg) tea.Cmd {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case view.Changed:
		cmd = h.adopt(s)
	case view.Shown:
		h.shown = true
	case tea.KeyMsg:
		cmd = h.press(s, msg)
	case read:
		if msg.from == h.reader {
			cmd = h.show(s, msg)
		}
	case grown:
		if msg.from == h.reader {
			cmd = h.refresh(s, msg.err)
		}
	case summarised:
		if msg.from == h.reader {
			h.summary = &msg.summary
		}
	case told:
		if msg.entry == h.asked {
			h.told = msg
		}
	default:
		return nil
	}
	return tea.Batch(cmd, h.tell(s))
}

// adopt starts reading for another set-up, or looks at the same logs under new settings.
func (h *History) adopt(s *view.Session) tea.Cmd {
	if s.Base == h.base {
		return nil
	}
	h.base, h.asked = s.Base, nil
	if old := h.reader; old != nil {
		if old.setup.Example == s.Example && old.setup.Host.Dir == s.Host.Dir {
			return old.readAll(s)
		}
		old.stop()
	}
	*h = History{reader: newReader(s), base: s.Base, shown: h.shown}
	return h.reader.readLatest
}

func (h *History) show(s *view.Session, msg read) tea.Cmd {
	if !msg.complete && h.read.complete {
		return nil
	}
	selected := h.selected()
	h.read = msg
	h.filter()
	// At the top the cursor follows the newest call. Anywhere else it stays on its own.
	if selected != nil && h.list.Cursor > 0 {
		h.list.Cursor = max(0, slices.IndexFunc(h.rows, func(e *entry) bool { return e.key() == selected.key() }))
	}
	if !msg.complete {
		return h.reader.readAll(s)
	}
	var cmds []tea.Cmd
	if msg.recorded.Calls > 0 {
		cmds = append(cmds, view.Send(msg.recorded))
	}
	if !h.awaiting {
		h.awaiting = true
		cmds = append(cmds, view.Send(view.Await{Wait: h.reader.await}))
	}
	return tea.Batch(append(cmds, h.summarise(s))...)
}

func (h *History) refresh(s *view.Session, err error) tea.Cmd {
	if h.live = err == nil; !h.live {
		h.read.skipped = append(slices.Clip(h.read.skipped), "New calls will not appear: "+layout.OneLine(err.Error())+".")
		return nil
	}
	h.awaiting = false
	return h.reader.readNew(s)
}

func (h *History) summarise(s *view.Session) tea.Cmd {
	if h.page != mostPrompts || !h.read.complete {
		return nil
	}
	return h.reader.summarise(s)
}

// tell asks for the story of the selected call, if it has not yet.
func (h *History) tell(s *view.Session) tea.Cmd {
	selected := h.selected()
	if !h.shown || selected == nil || selected == h.asked {
		return nil
	}
	h.asked = selected
	return func() tea.Msg {
		r, err := replayer(s).Replay(selected.Record)
		if err != nil {
			return told{entry: selected, err: err}
		}
		return told{entry: selected, story: story.Of(r)}
	}
}

func (h *History) press(s *view.Session, msg tea.KeyMsg) tea.Cmd {
	switch before := h.search.Text(); {
	case h.page != mostPrompts && h.search.Update(msg):
		if h.search.Text() != before {
			h.list.Cursor = 0
			h.filter()
		}
	case keyNextPage.Matches(msg):
		return h.turn(s, 1)
	case keyLastPage.Matches(msg):
		return h.turn(s, pages-1)
	case keyOpen.Matches(msg):
		return h.open(s)
	default:
		h.list.Update(msg, h.count())
	}
	return nil
}

func (h *History) turn(s *view.Session, by page) tea.Cmd {
	h.page, h.list, h.summary = (h.page+by)%pages, view.List{}, nil
	h.filter()
	return h.summarise(s)
}

func (h *History) open(s *view.Session) tea.Cmd {
	switch group, selected := h.selectedGroup(), h.selected(); {
	case group != nil && group.Rules != nil:
		return view.Send(view.Apply{Title: "Allow " + group.Label, Change: rules.Change{Add: group.Rules}})
	case group != nil:
		return walkThrough(s, group.Example)
	case selected != nil:
		return walkThrough(s, selected.Record)
	}
	return nil
}

func walkThrough(s *view.Session, record history.Record) tea.Cmd {
	notice := "Recorded: " + record.Outcome.Words() + ". This walk is today's."
	switch {
	case record.Outcome == history.NobodyToAsk && !s.Policy.Launch.Print:
		notice = "Recorded in a headless run, with nobody to ask. ctrl+p adds -p."
	case record.Mode != "" && record.Mode != s.Policy.Mode().Mode:
		notice = "Recorded in " + record.Mode.Label() + " mode: " + record.Outcome.Words() + ". shift+tab changes the mode."
	}
	return tea.Batch(view.Send(view.OpenCall{Call: record.Call}), view.Send(view.Notice{Text: notice}))
}

func (h *History) filter() {
	h.rows = nil
	if h.page == mostPrompts {
		return
	}
	for _, e := range h.entries() {
		if h.search.Matches(e.search) {
			h.rows = append(h.rows, e)
		}
	}
}

func (h *History) entries() []*entry {
	if h.page == notableCalls {
		return h.read.lists.notable
	}
	return h.read.lists.all
}

func (h *History) count() int {
	if h.page == mostPrompts && h.summary != nil {
		return len(h.summary.Groups)
	}
	return len(h.rows)
}

func (h *History) selected() *entry {
	if h.list.Cursor >= len(h.rows) {
		return nil
	}
	return h.rows[h.list.Cursor]
}

func (h *History) selectedGroup() *replay.Group {
	if h.page != mostPrompts || h.list.Cursor >= h.count() {
		return nil
	}
	return &h.summary.Groups[h.list.Cursor]
}
