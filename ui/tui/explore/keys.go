package explore

import "gatewalk/ui/tui/view"

// Keys while the call is being typed.
var (
	keyReplay   = view.Key{Keys: []string{"enter"}, Hint: "replay", Help: "Replay the walk slowly, with a sentence for each step"}
	keyComplete = view.Key{Keys: []string{"tab"}, Hint: "complete", Help: "Complete a tool's name, or a call that one of your rules matches; again for the next"}
	keyEarlier  = view.Key{Keys: []string{"up"}, Hint: "earlier", Help: "Bring back an earlier call"}
	keyLater    = view.Key{Keys: []string{"down"}, Hint: "rules and fixes", Help: "Bring back a later call, or go down to the list"}
	keyLeave    = view.Key{Keys: []string{"esc"}, Hint: "keys and views", Help: "Go to the list, where letters are keys"}
	keyNewline  = view.Key{Keys: []string{"ctrl+j", "alt+enter"}, Help: "Add a line break"}
	keyStepWith = view.Key{Keys: []string{"shift+left", "shift+right"}, Label: "shift+←→", Hint: "step", Help: "Step back or forwards through the walk"}
	keyExpect   = view.Key{Keys: []string{"ctrl+t"}, Hint: "add test", Help: "Add the call and its verdict to the expectations that gatewalk test checks"}
)

// Keys in the list.
var (
	keyType   = view.Key{Keys: []string{"esc", "i", "/", "tab"}, Hint: "type", Help: "Go back to typing"}
	keyTry    = view.Key{Keys: []string{"space"}, Hint: "switch off", Help: "What if: switch the rule off or on, or try the fix. No file changes"}
	keyUse    = view.Key{Keys: []string{"enter"}, Hint: "apply", Help: "Apply the fix, after a preview; open the suggested call; on a rule, replay the walk"}
	keyWrite  = view.Key{Keys: []string{"w"}, Hint: "write what-ifs", Help: "Write the what-ifs to the settings files, after a preview"}
	keyEditor = view.Key{Keys: []string{"e"}, Hint: "edit", Help: "Open the rule in $EDITOR, at its line"}
	keyHook   = view.Key{Keys: []string{"h"}, Hint: "hook's answer", Help: "Suppose that hooks answer allow, ask, deny or nothing"}
	keyTrust  = view.Key{Keys: []string{"t"}, Hint: "trust", Help: "Suppose that the folder is trusted if it is not, or the reverse"}
)

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "While typing", Keys: []view.Key{keyReplay, keyStepWith, keyComplete, keyEarlier, keyLater, keyLeave, keyNewline, keyExpect}},
		{Title: "In the list", Keys: []view.Key{keyTry, keyUse, keyWrite, keyEditor, view.KeyStep, keyHook, keyTrust, keyExpect, keyType}},
	}
}

// Hints implements [view.View].
func (v *View) Hints() []view.Key {
	switch {
	case v.answer == nil && v.Typing():
		return []view.Key{keyLater.As("examples"), keyEarlier, keyComplete, view.KeyMode, keyLeave}
	case v.answer == nil:
		return []view.Key{view.KeySelect, keyUse.As("try it"), keyType, view.KeyMode}
	case v.Typing():
		return []view.Key{keyLater, keyReplay, view.KeyMode, view.KeyClear, keyStepWith, keyEarlier, keyExpect}
	}
	var hints []view.Key
	if row := v.selected(); row != nil {
		hints = row.hints(v.answer.session)
	}
	if len(v.answer.session.WhatIf.Add)+len(v.answer.session.WhatIf.Off) > 0 {
		hints = append(hints, keyWrite.As("write"))
	}
	return append(hints, view.KeyStep, keyType, keyExpect, view.KeyMode)
}
