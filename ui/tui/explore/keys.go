package explore

import (
	"gatewalk/ui/layout"
	"gatewalk/ui/tui/view"
)

// Keys while the call is being typed.
var (
	keyReplay   = view.Key{Keys: []string{"enter"}, Hint: "replay", Help: "Replay the walk slowly, with a sentence for each step"}
	keyComplete = view.Key{Keys: []string{"tab"}, Hint: "complete", Help: "Complete a tool's name, or a call that one of your rules matches; again for the next"}
	keyEarlier  = view.Key{Keys: []string{"up"}, Hint: "earlier calls", Help: "Go back through earlier calls: yours, then Claude Code's"}
	keyLater    = view.Key{Keys: []string{"down"}, Hint: "select", Help: "Select a rule or a fix; after ↑, come back to a later call"}
	keyLeave    = view.Key{Keys: []string{"esc"}, Hint: "select", Help: "Stop typing and select, so that letters are keys"}
	keyNewline  = view.Key{Keys: []string{"ctrl+j", "alt+enter"}, Help: "Add a line break"}
	keyStepWith = view.Key{Keys: []string{"shift+left", "shift+right"}, Label: "shift+←→", Hint: "step", Help: "Step back or forwards through the walk"}
	keyRoutes   = view.Key{Keys: []string{"ctrl+l"}, Hint: "routes", Help: "List the other routes to the call's file, host or command, as gatewalk protect does"}
	keyExpect   = view.Key{Keys: []string{"ctrl+t"}, Hint: "add test", Help: "Add the call and its verdict to the expectations that gatewalk test checks"}
)

// Keys in the list.
var (
	keyType   = view.Key{Keys: []string{"esc", "i", "/", "tab"}, Hint: "type", Help: "Go back to typing"}
	keyTry    = view.Key{Keys: []string{"space"}, Hint: "switch off", Help: "What if: switch the rule off, or try the fix, in memory"}
	keyUse    = view.Key{Keys: []string{"enter"}, Hint: "apply", Help: "Apply the fix, after a preview; elsewhere, replay the walk"}
	keyWrite  = view.Key{Keys: []string{"w"}, Hint: "write what-ifs", Help: "Write the what-ifs to the settings files, after a preview"}
	keyEditor = view.Key{Keys: []string{"e"}, Hint: "edit", Help: "Open the rule in $EDITOR, at its line"}
	keyFix    = view.Key{Keys: []string{"f"}, Hint: "best fix", Help: "Select the best fix"}
	keySource = view.Key{Keys: []string{"s"}, Hint: "source", Help: "Show the file around the rule, even in a small window"}
	keyHook   = view.Key{Keys: []string{"h"}, Hint: "hook's answer", Help: "Suppose that hooks answer allow, ask, deny or nothing"}
	keyTrust  = view.Key{Keys: []string{"t"}, Hint: "trust", Help: "Suppose that the folder is trusted if it is not, or the reverse"}
)

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "While typing", Keys: []view.Key{keyReplay, keyStepWith, keyComplete, keyEarlier, keyLater, keyLeave, keyNewline, keyRoutes, keyExpect}},
		{Title: "In the list", Keys: []view.Key{keyTry, keyUse, keyFix, keyWrite, keySource, keyEditor, view.KeyStep, keyHook, keyTrust, keyRoutes, keyExpect, keyType}},
	}
}

// FirstKeys are the keys of this view that a newcomer needs.
func FirstKeys() []view.Key { return []view.Key{keyLater, keyTry, keyUse, keyEarlier, view.KeyClear} }

// Hints implements [view.View].
func (v *View) Hints() []view.Key {
	if v.Typing() {
		return v.typingHints()
	}
	if v.answer == nil {
		return []view.Key{view.KeySelect, keyUse.As("try it"), keyType, view.KeyMode}
	}
	var hints []view.Key
	selected := v.selected()
	if selected != nil {
		hints = selected.hints(v.answer.session)
	}
	if v.answer.session.WhatIfs() > 0 {
		hints = append(hints, keyWrite.As("write"))
	}
	if _, onFix := selected.(fixRow); !onFix && len(v.answer.Ways) > 0 && len(v.answer.Ways[0].Fixes) > 0 {
		hints = append(hints, keyFix)
	}
	return append(hints, keyType, view.KeyStep, keyRoutes, keyExpect)
}

func (v *View) typingHints() []view.Key {
	var hints []view.Key
	// The completion stays out of the field, where it could be taken for part of the call.
	if word, choices := v.completer.suggest(v.shown.text); choices > 0 && v.shown.record == nil {
		hints = append(hints, keyComplete.As(layout.Excerpt(word, 28)))
	}
	switch {
	case v.recall.browsing():
		return append(hints, keyEarlier.As("earlier"), keyLater.As("later"), keyLeave, keyReplay, view.KeyClear)
	case v.offered():
		return []view.Key{keyLater, keyEarlier, {Label: "type", Hint: "a call of your own"}, keyReplay}
	case v.answer == nil:
		return append(hints, keyLater, keyEarlier, view.KeyMode)
	}
	return append(hints, keyLater, keyReplay, view.KeyMode, view.KeyClear)
}
