// Package explore is the view in which one types a call and watches it pass the gates.
package explore

import (
	"errors"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"gatewalk/rules"
	"gatewalk/ui/tui/view"
)

// Type is the message that puts a text in the field, as if it had been typed.
type Type struct{ Text string }

// View is the Explore view.
type View struct {
	input     view.Input
	opened    rules.Call // Stands for the text until that is edited, since it may have more input than shows.
	recall    recall
	completer completer

	answer  *answer // Nil while the text is not a call.
	waiting error   // Why it is not, unless it is empty.
	start   start

	inList bool
	list   view.List
	source view.SourcePane
	player view.Player
}

// New makes the view.
func New() *View {
	return &View{input: view.Input{Placeholder: "Type a shell command, Read(path), a URL or an MCP tool's name"}}
}

// Title implements [view.View].
func (*View) Title() string { return "Explore" }

// Typing implements [view.View].
func (v *View) Typing() bool { return !v.inList }

// Update implements [view.View].
func (v *View) Update(s *view.Session, msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		if view.IsPaste(msg) {
			v.inList = false
		}
		if v.inList {
			return v.pressInList(s, msg)
		}
		return v.pressInField(s, msg)
	case Type:
		return v.replace(s, msg.Text, rules.Call{})
	case view.OpenCall:
		return v.replace(s, msg.Call.String(), msg.Call)
	case view.Changed:
		return tea.Batch(v.completer.gather(s), v.redecide(s))
	case paused:
		if msg.answer == v.answer {
			v.catchUp()
		}
		return nil
	case vocabulary:
		v.completer.learn(msg)
		return nil
	default:
		return v.player.Update(msg)
	}
}

// replace puts another call in the field, and keeps the one before for the arrow keys.
func (v *View) replace(s *view.Session, text string, call rules.Call) tea.Cmd {
	v.recall.keep(v.input.Text())
	v.input.Set(text)
	v.opened, v.inList, v.list.Cursor, v.answer = call, false, 0, nil
	return v.decide(s)
}

// decide answers for the text at once. The walk is animated only if it now goes another way.
func (v *View) decide(s *view.Session) tea.Cmd {
	before := v.answer
	v.answer, v.waiting = v.ask(s)
	a := v.answer
	switch {
	case a == nil:
		v.player.Finish()
		return nil
	case before == nil || !a.goesLike(before):
		a.complete()
		return v.player.Play(len(a.Trace), view.Brisk)
	case len(a.Call.Argument) > longCall && before.session == s && before.Rule == a.Rule:
		a.borrow(before)
		return view.Send(view.After{Delay: pause, Msg: paused{a}})
	}
	a.complete()
	return nil
}

// ask decides the call in the field. For an empty field it returns neither an answer nor an error.
func (v *View) ask(s *view.Session) (*answer, error) {
	if v.opened.Tool != "" {
		return newAnswer(s, v.opened), nil
	}
	if strings.TrimSpace(v.input.Text()) == "" {
		return nil, nil
	}
	call, err := rules.ParseCall(v.input.Text())
	if err != nil {
		return nil, err
	}
	a := newAnswer(s, call)
	if missing := a.Lacks(); missing != "" {
		return nil, errors.New(call.Tool + " needs " + missing + " between parentheses")
	}
	return a, nil
}

// Advice parses its call some fifteen times, which in a pasted script is enough to feel. There,
// while edits leave the walk as it was, the advice waits for a pause in the typing.
const (
	longCall = 1 << 10
	pause    = 120 * time.Millisecond
)

// paused says that the pause after an answer has passed.
type paused struct{ answer *answer }

// catchUp replaces a borrowed advice.
func (v *View) catchUp() {
	if v.answer != nil && v.answer.borrowed {
		v.answer.complete()
	}
}

// redecide answers under a new session, and keeps the cursor on its row wherever that has moved.
func (v *View) redecide(s *view.Session) tea.Cmd {
	before := v.selected()
	cmd := v.decide(s)
	if before != nil && v.inList && v.answer != nil {
		v.list.Cursor = max(slices.IndexFunc(v.answer.rows, func(r row) bool { return r.identity() == before.identity() }), 0)
	}
	return cmd
}

// selected returns the row under the cursor, or nil.
func (v *View) selected() row {
	if v.answer == nil || v.list.Cursor >= len(v.answer.rows) {
		return nil
	}
	return v.answer.rows[v.list.Cursor]
}

func (v *View) pressInField(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	before := v.input.Text()
	switch {
	case keyReplay.Matches(msg):
		v.recall.keep(before)
		return v.replay()
	case keyStepWith.Matches(msg) && v.answer != nil:
		v.player.Step(msg, len(v.answer.Trace))
	case keyExpect.Matches(msg):
		return v.expect(s)
	case keyComplete.Matches(msg):
		v.input.Set(v.completer.next(before))
	case keyEarlier.Matches(msg):
		v.input.Set(v.recall.earlier(before))
	case keyLater.Matches(msg) && v.recall.browsing():
		v.input.Set(v.recall.later())
	case keyLater.Matches(msg), keyLeave.Matches(msg):
		v.recall.keep(before)
		v.catchUp() // No fix for an earlier text may be chosen.
		v.inList = true
	case keyNewline.Matches(msg):
		v.input.Insert("\n")
	default:
		if view.KeyClear.Matches(msg) {
			v.recall.keep(before)
		}
		if v.input.Update(msg); v.input.Text() != before {
			v.recall.stop()
		}
	}
	if v.input.Text() == before {
		return nil
	}
	v.opened, v.list.Cursor = rules.Call{}, 0
	if v.player.CurrentStep() > 0 {
		v.player.Finish()
	}
	return v.decide(s)
}

func (v *View) pressInList(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	switch {
	case keyType.Matches(msg), msg.Code == tea.KeyUp && v.list.Cursor == 0:
		v.inList, v.list.Cursor = false, 0
		v.player.Finish()
	case view.KeyClear.Matches(msg):
		return v.replace(s, "", rules.Call{})
	case keyHook.Matches(msg):
		return supposeHook(s)
	case keyTrust.Matches(msg):
		return supposeTrust(s)
	case keyWrite.Matches(msg):
		return writeWhatIfs(s)
	case v.answer == nil:
		examples := v.start.examples(s.Policy)
		if !v.list.Update(msg, len(examples)) && keyUse.Matches(msg) && v.list.Cursor < len(examples) {
			return v.Update(s, view.OpenCall{Call: examples[v.list.Cursor].Call})
		}
	case view.KeyStep.Matches(msg), keyStepWith.Matches(msg):
		v.player.Step(msg, len(v.answer.Trace))
	case keyExpect.Matches(msg):
		return v.expect(s)
	case v.list.Update(msg, len(v.answer.rows)):
	default:
		return v.pressOnRow(s, msg)
	}
	return nil
}

func (v *View) pressOnRow(s *view.Session, msg tea.KeyPressMsg) tea.Cmd {
	if row := v.selected(); row != nil {
		if cmd := row.press(s, msg); cmd != nil {
			return cmd
		}
		if source, at := row.place(); source != nil && keyEditor.Matches(msg) {
			return view.Send(view.Edit{At: at})
		}
	}
	if keyUse.Matches(msg) {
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
