package app

import (
	"gatewalk/ui/explore"
	"gatewalk/ui/historyview"
	"gatewalk/ui/learn"
	"gatewalk/ui/rulesview"
	"gatewalk/ui/view"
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
