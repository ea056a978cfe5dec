package view

import "testing"

func TestAnOldTickDoesNotMoveANewWalk(t *testing.T) {
	var p Player
	p.Play(3, Steady)
	old := tick{&p, p.run}
	p.Play(3, Steady)
	if cmd := p.Update(old); cmd != nil || p.Steps() != 1 {
		t.Errorf("the walk is at step %d", p.Steps())
	}
}
