package learn

import "slices"

// round is a series of questions. One that is missed comes round again, until it is answered.
type round struct {
	all   []*question
	queue []*question // The first is being asked.
	// firstTry holds, for each question that has been answered, whether it was right the first time.
	firstTry map[*question]bool
}

// pause is how many other questions come before a missed one returns.
const pause = 3

func newRound(questions []*question) *round {
	return &round{all: questions, queue: slices.Clone(questions), firstTry: map[*question]bool{}}
}

func (r *round) current() *question { return r.queue[0] }

// isRepeat reports whether the current question has been asked before.
func (r *round) isRepeat() bool {
	_, asked := r.firstTry[r.current()]
	return asked
}

// advance records the answer to the current question, and reports whether there is another.
func (r *round) advance(right bool) bool {
	q := r.current()
	if !r.isRepeat() {
		r.firstTry[q] = right
	}
	r.queue = r.queue[1:]
	if !right {
		r.queue = slices.Insert(r.queue, min(pause, len(r.queue)), q)
	}
	return len(r.queue) > 0
}

// missed lists the questions that were wrong the first time.
func (r *round) missed() []*question {
	return slices.DeleteFunc(slices.Clone(r.all), func(q *question) bool {
		right, asked := r.firstTry[q]
		return right || !asked
	})
}

// of lists the questions that belong to a lesson, or to none.
func (r *round) of(l *lesson) []*question {
	return slices.DeleteFunc(slices.Clone(r.all), func(q *question) bool { return q.lesson != l })
}

// tally counts a lesson's exercises that have been answered, and those right the first time.
type tally struct{ answered, right int }

func (r *round) tally(l *lesson) tally {
	var sum tally
	for q, right := range r.firstTry {
		if q.lesson != l {
			continue
		}
		if sum.answered++; right {
			sum.right++
		}
	}
	return sum
}
