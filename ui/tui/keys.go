package tui

import (
	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/tui/view"
)

// Keys that work everywhere, even while typing.
var (
	keyNextView = view.Key{Keys: []string{"ctrl+n"}, Hint: "next view", Help: "Go to the next view: Rules, History, Learn"}
	keyJump     = view.Key{Keys: []string{"alt+1", "alt+2", "alt+3", "alt+4"}, Label: "alt+1-4", Help: "Go to a view"}
	keyFlags    = view.Key{Keys: []string{"ctrl+f"}, Hint: "flags", Help: "Give claude flags, such as -p or --allowedTools"}
	keyReset    = view.Key{Keys: []string{"ctrl+r"}, Hint: "reset", Help: "Drop every what-if, and go back to your real settings"}
	keyGuide    = view.Key{Keys: []string{"ctrl+g"}, Hint: "help", Help: "Show the help"}
	keySuspend  = view.Key{Keys: []string{"ctrl+z"}, Help: "Suspend, and go back to the shell (not on Windows)"}
	keyExit     = view.Key{Keys: []string{"ctrl+c"}, Hint: "quit", Help: "Quit"}
)

// Keys that work unless a field has the cursor.
var (
	keyHelp = view.Key{Keys: []string{"?"}, Hint: "help", Help: "Show the help"}
	keyUndo = view.Key{Keys: []string{"u"}, Help: "Take back gatewalk's last edit, after a preview"}
	keyQuit = view.Key{Keys: []string{"q"}, Hint: "quit", Help: "Quit"}
)

// Keys of the claude line and of dialogs.
var (
	keyUseFlags = view.Key{Keys: []string{"enter"}, Hint: "use these flags", Help: "Use the flags as typed"}
	keyLaunch   = view.Key{Keys: []string{"down", "up"}, Hint: "workflows", Help: "Take the launch from one of the repository's workflows"}
	keyCancel   = view.Key{Keys: []string{"esc"}, Hint: "cancel", Help: "Leave the flags as they were"}
	keyConfirm  = view.Key{Keys: []string{"y"}, Hint: "write it", Help: "Write the change that a preview shows"}
	keyClose    = view.Key{Keys: []string{"esc", "n", "q", "?"}, Hint: "close", Help: "Close it, and change nothing"}
	keyScroll   = view.Key{Keys: []string{"up", "down", "pgup", "pgdown"}, Hint: "scroll", Help: "Scroll"}
)

func appKeys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "Always", Keys: []view.Key{view.KeyMode, keyNextView, keyJump, keyFlags, view.KeyHeadless, keyReset, view.KeySetup, keyGuide, keySuspend, keyExit}},
		{Title: "When not typing", Keys: []view.Key{view.KeyViews, keyUndo, keyHelp, keyQuit}},
		view.ListKeys(),
		view.InputKeys(),
		{Title: "In the claude flags", Keys: []view.Key{keyUseFlags, keyLaunch, keyCancel}},
		{Title: "In a preview or the help", Keys: []view.Key{keyConfirm, keyScroll, keyClose}},
	}
}

// Section is the keys of one view, or of the app as a whole.
type Section struct {
	Title  string
	Groups []view.KeyGroup
}

// Sections lists every key: the app's, then each view's.
func Sections() []Section {
	sections := []Section{{"Everywhere", appKeys()}}
	for _, v := range newViews() {
		sections = append(sections, Section{v.Title(), v.Keys()})
	}
	return sections
}

// press routes a key: to a dialog or the claude line if one is open, else to the app, else to the view.
func (m *Model) press(msg tea.KeyPressMsg) tea.Cmd {
	front := m.views[m.front]
	switch {
	case keyExit.Matches(msg):
		return tea.Quit
	case keySuspend.Matches(msg):
		return suspend()
	case m.dialog != nil:
		return m.pressInDialog(msg)
	case m.flags != nil:
		return m.pressInFlags(msg)
	case view.KeyMode.Matches(msg):
		return m.cycleMode()
	case keyNextView.Matches(msg):
		return m.show((m.front + 1) % len(m.views))
	case keyFlags.Matches(msg):
		m.editFlags()
		return nil
	case view.KeyHeadless.Matches(msg):
		return m.toggleHeadless()
	case keyReset.Matches(msg):
		return m.reset()
	case view.KeySetup.Matches(msg):
		return m.switchSetup()
	case keyGuide.Matches(msg), !front.Typing() && keyHelp.Matches(msg):
		m.dialog = helpDialog(front.Title())
		return nil
	case keyJump.Matches(msg), !front.Typing() && view.KeyViews.Matches(msg):
		return m.show(min(int(msg.Code-'1'), len(m.views)-1))
	case !front.Typing() && keyUndo.Matches(msg):
		return m.undo()
	case !front.Typing() && keyQuit.Matches(msg):
		return tea.Quit
	}
	return front.Update(m.session, msg)
}
