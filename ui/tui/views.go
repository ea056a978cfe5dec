package tui

import (
	"gatewalk/ui/tui/explore"
	"gatewalk/ui/tui/historyview"
	"gatewalk/ui/tui/learn"
	"gatewalk/ui/tui/rulesview"
	"gatewalk/ui/tui/view"
)

// newViews makes the tabs, in order: Explore, Rules, History, Learn. Making one must cost nothing.
func newViews() []view.View {
	return []view.View{
		explore.New(),
		rulesview.New(),
		historyview.New(),
		learn.New(),
	}
}
