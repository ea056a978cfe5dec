package explore

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/tui/view"
)

func (v *View) pressInField(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case keyReplay.Matches(msg):
		v.recall.keep(v.shown)
		return v.replay()
	case keyStepWith.Matches(msg) && v.answer != nil:
		v.player.Step(msg, len(v.answer.Trace))
	case keyExpect.Matches(msg):
		return v.expect(s)
	case keyRoutes.Matches(msg):
		return v.routes(s)
	case keyEarlier.Matches(msg):
		return v.show(s, v.recall.earlier(v.shown, s.Recorded.Latest))
	case keyLater.Matches(msg) && v.recall.browsing():
		return v.show(s, v.recall.later())
	case keyLater.Matches(msg), keyLeave.Matches(msg):
		v.follower.on = v.follower.on && !v.recall.browsing()
		v.recall.keep(v.shown)
		v.endReplay()
		v.inList, v.list.Cursor = true, 0
	default:
		return v.edit(s, msg)
	}
	return nil
}

func (v *View) edit(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case keyComplete.Matches(msg):
		v.input.Set(v.completer.next(v.shown.text))
	case keyNewline.Matches(msg):
		v.input.Insert("\n")
	case view.KeyClear.Matches(msg):
		v.recall.keep(v.shown)
		v.input.Update(msg)
	case v.offered() && msg.Text != "":
		v.input.Set(msg.Text)
	case !v.input.Update(msg):
		return nil
	}
	text := v.input.Text()
	if text != "" {
		v.follower.on = false
	}
	if text == v.shown.text {
		return nil
	}
	if text == "" {
		v.follower = followFromNow()
	}
	v.recall.stop()
	v.endReplay()
	v.shown = shown{text: text}
	return v.decide(s)
}

func (v *View) pressInList(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	if (view.KeyStep.Matches(msg) || keyStepWith.Matches(msg)) && v.answer != nil {
		v.player.Step(msg, len(v.answer.Trace))
		return nil
	}
	if v.player.CurrentStep() > 0 && (keyUse.Matches(msg) || keyTry.Matches(msg)) { // The rows are out of sight.
		v.endReplay()
		return nil
	}
	v.endReplay()
	switch {
	case keyType.Matches(msg), msg.Code == tea.KeyUp && v.list.Cursor <= 0:
		v.inList, v.list.Cursor = false, 0
	case view.KeyClear.Matches(msg):
		v.recall.keep(v.shown)
		v.follower = followFromNow()
		return v.show(s, shown{})
	case keyHook.Matches(msg):
		return supposeHook(s)
	case keyTrust.Matches(msg):
		return supposeTrust(s)
	case keyWrite.Matches(msg):
		return writeWhatIfs(s)
	case v.answer == nil:
		examples := v.start.examples(s)
		if !v.list.Update(msg, len(examples)) && keyUse.Matches(msg) && v.list.Cursor < len(examples) {
			return v.open(s, examples[max(v.list.Cursor, 0)].shown)
		}
	default:
		return v.pressOnRow(s, msg)
	}
	return nil
}

func (v *View) pressOnRow(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	// Only a key that acts waits for the advice, so that no fix for an earlier text can be chosen.
	acts := keyTry.Matches(msg) || keyUse.Matches(msg) || keyFix.Matches(msg)
	if acts && !v.answer.advised && !v.keepSelection(func() { v.answer = v.answer.withAdvice() }) && !keyFix.Matches(msg) {
		return nil
	}
	rows, selected := v.answer.rows(), v.selected()
	switch {
	case keyExpect.Matches(msg):
		return v.expect(s)
	case keyRoutes.Matches(msg):
		return v.routes(s)
	case keySource.Matches(msg):
		v.showSource = !v.showSource
	case keyFix.Matches(msg):
		if i := slices.IndexFunc(rows, func(r row) bool { _, ok := r.(fixRow); return ok }); i >= 0 {
			v.list.Cursor = i
		}
	case v.list.Update(msg, len(rows)), selected == nil:
	case keyEditor.Matches(msg):
		if source, at := selected.place(); source != nil {
			return view.Send(view.Edit{At: at})
		}
	default:
		if cmd := selected.press(v.answer, msg); cmd != nil || !keyUse.Matches(msg) {
			return cmd
		}
		return v.replay()
	}
	return nil
}

func (v *View) replay() tea.Cmd {
	if v.answer == nil {
		return nil
	}
	return v.player.Play(len(v.answer.Trace), view.Steady)
}

// endReplay ends a walk that is told step by step. A brisk one runs on.
func (v *View) endReplay() {
	if v.player.CurrentStep() > 0 {
		v.player.Finish()
	}
}
