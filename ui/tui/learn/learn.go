// Package learn is the Learn view: lessons and quizzes in which the learner predicts a verdict, and
// then watches the walk.
package learn

import (
	"errors"

	tea "charm.land/bubbletea/v2"

	"gatewalk/ui/theme"
	"gatewalk/ui/tui/view"
)

// Title is the view's name.
const Title = "Learn"

// example is what the header calls an exercise's set-up, when it is opened to play with.
const example = "lesson"

// Mine is the message that starts a quiz on the session's own settings.
type Mine struct{}

// quizReady brings the questions of that quiz.
type quizReady []*question

// stage is what the view shows.
type stage uint8

const (
	choosingLesson stage = iota
	guessingVerdict
	guessingRule
	answered
	summing
)

// View is the Learn view.
type View struct {
	lessons []lesson
	// score holds how each lesson last went, and under nil the quiz.
	score map[*lesson]tally

	stage   stage
	menu    view.List
	choices view.List
	round   *round
	guess   guess
	player  view.Player
}

// New makes the view. The lessons are read when it is first shown.
func New() *View { return &View{} }

var (
	keyChoose = view.Key{Keys: []string{"enter"}, Hint: "choose", Help: "Start the lesson, or give the answer"}
	keyBack   = view.Key{Keys: []string{"esc"}, Hint: "lessons", Help: "Take back the verdict, or go to the list of lessons"}
	keyNext   = view.Key{Keys: []string{"enter"}, Hint: "next", Help: "Go to the next question"}
	keyReplay = view.Key{Keys: []string{"r"}, Hint: "replay", Help: "Replay the walk"}
	keyPlay   = view.Key{Keys: []string{"o"}, Hint: "open in Explore", Help: "Open the set-up in Explore, to play with it"}
)

// Title implements [view.View].
func (*View) Title() string { return Title }

// Typing implements [view.View].
func (*View) Typing() bool { return false }

// Keys implements [view.View].
func (*View) Keys() []view.KeyGroup {
	return []view.KeyGroup{
		{Title: "In a question", Keys: []view.Key{keyChoose, keyBack}},
		{Title: "After the answer", Keys: []view.Key{keyNext, view.KeyStep, keyReplay, keyPlay}},
	}
}

// Hints implements [view.View].
func (v *View) Hints() []view.Key {
	switch v.stage {
	case choosingLesson:
		return []view.Key{view.KeySelect, keyChoose.As("start")}
	case guessingVerdict:
		return []view.Key{view.KeySelect, keyChoose, keyBack}
	case guessingRule:
		return []view.Key{view.KeySelect, keyChoose, keyBack.As("back")}
	case answered:
		return []view.Key{keyNext, keyPlay, view.KeyStep, keyReplay, keyBack}
	default:
		return []view.Key{keyNext.As("lessons")}
	}
}

// Update implements [view.View].
func (v *View) Update(s *view.Session, msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case view.Shown:
		if v.lessons == nil {
			var err error
			if v.lessons, err = readLessons(); err != nil {
				return view.Fail(err)
			}
			v.score = map[*lesson]tally{}
		}
	case Mine:
		v.menu.Cursor = len(v.lessons)
		if s.Example == example {
			return view.Fail(errors.New("a lesson's set-up is open: press " + view.KeySetup.Name() + " to go back to your own settings first"))
		}
		return func() tea.Msg { return quizReady(quizOn(s.Policy)) }
	case quizReady:
		if len(msg) == 0 {
			return view.Fail(errors.New("these settings offer no tool to ask about"))
		}
		v.round = newRound(msg)
		v.enter(guessingVerdict)
	case tea.KeyPressMsg:
		return v.press(msg)
	}
	return v.player.Update(msg)
}

func (v *View) enter(next stage) {
	v.stage, v.choices = next, view.List{}
	v.player.Finish()
}

func (v *View) press(key tea.KeyPressMsg) tea.Cmd {
	switch {
	case v.stage == choosingLesson:
		if !v.menu.Update(key, len(v.lessons)+1) && keyChoose.Matches(key) {
			return v.start(v.menu.Cursor)
		}
	case v.stage == guessingRule && keyBack.Matches(key):
		v.enter(guessingVerdict)
	case v.stage == summing && keyNext.Matches(key), keyBack.Matches(key):
		if v.stage == answered {
			v.next()
		}
		v.enter(choosingLesson)
	case v.stage == guessingVerdict:
		if !v.choices.Update(key, len(theme.Verdicts())) && keyChoose.Matches(key) {
			v.guess = guess{verdict: theme.Verdicts()[v.choices.Cursor]}
			if len(v.round.current().rules) == 0 {
				return v.reveal()
			}
			v.enter(guessingRule)
		}
	case v.stage == guessingRule:
		shown := v.round.current().rules
		if !v.choices.Update(key, len(shown)+1) && keyChoose.Matches(key) {
			if v.choices.Cursor < len(shown) {
				v.guess.rule = shown[v.choices.Cursor]
			}
			return v.reveal()
		}
	case v.stage == answered:
		return v.pressAnswered(key)
	}
	return nil
}

func (v *View) pressAnswered(key tea.KeyPressMsg) tea.Cmd {
	q := v.round.current()
	switch {
	case keyNext.Matches(key):
		v.next()
	case keyReplay.Matches(key):
		return v.reveal()
	case view.KeyStep.Matches(key):
		v.player.Step(key, len(q.decision.Trace))
	case keyPlay.Matches(key) && q.lesson == nil:
		return view.Send(view.OpenCall{Call: q.decision.Call})
	case keyPlay.Matches(key):
		return view.Send(view.OpenSetup{Host: q.host, Query: q.query, Example: example, Call: q.decision.Call})
	}
	return nil
}

// start begins a round with a lesson and all those after it. The row after the last is the quiz.
func (v *View) start(first int) tea.Cmd {
	if first == len(v.lessons) {
		return view.Send(Mine{})
	}
	var questions []*question
	for i := first; i < len(v.lessons); i++ {
		for _, e := range v.lessons[i].Exercises {
			q, err := e.question()
			if err != nil {
				return view.Fail(err)
			}
			q.lesson = &v.lessons[i]
			questions = append(questions, q)
		}
	}
	v.round = newRound(questions)
	v.enter(guessingVerdict)
	return nil
}

func (v *View) reveal() tea.Cmd {
	v.enter(answered)
	return v.player.Play(len(v.round.current().decision.Trace), view.Steady)
}

// next scores the answer and moves on, and takes the menu's cursor along.
func (v *View) next() {
	q := v.round.current()
	more := v.round.advance(q.isRight(v.guess))
	v.score[q.lesson] = v.round.tally(q.lesson)
	if !more {
		v.menu.Cursor = len(v.lessons)
		v.enter(summing)
		return
	}
	v.menu.Cursor = v.place(v.round.current().lesson)
	v.enter(guessingVerdict)
}

// place is a lesson's row in the menu. That of no lesson is the quiz's.
func (v *View) place(l *lesson) int {
	for i := range v.lessons {
		if &v.lessons[i] == l {
			return i
		}
	}
	return len(v.lessons)
}
