package report

import (
	"strings"
	"testing"

	"gatewalk/rules"
)

func TestWalkLines(t *testing.T) {
	d := &rules.Decision{
		Verdict: rules.Deny, Finish: rules.NobodyToAsk, Deciding: 1,
		Pieces: []rules.Piece{
			{Text: "ls", Verdict: rules.Allow, Cause: rules.ReadOnly},
			{Text: "rm -rf /", Verdict: rules.Deny, Cause: rules.DangerousRm},
		},
		Trace: []rules.Step{
			{Gate: rules.DenyGate}, {Gate: rules.AskGate}, {Gate: rules.AllowGate}, {Gate: rules.ModeGate, Verdict: rules.Allow},
			{Piece: 1, Gate: rules.DenyGate}, {Piece: 1, Gate: rules.AskGate},
			{Piece: 1, Gate: rules.SafetyGate, Verdict: rules.Ask}, {Piece: 1, Gate: rules.ModeGate, Verdict: rules.Deny},
		},
	}
	for _, c := range []struct {
		steps, height int
		want          string
	}{
		{AllSteps, AllSteps, "deny ask safety allow mode | ls ──○──────○─────────────○──────✓ read-only | rm -rf / ──○──────○──────?─────────────✗ dangerous removal; nobody to ask"},
		{2, AllSteps, "deny ask safety allow mode | ls ──○──────● · · · read-only | rm -rf / · · · · · dangerous removal; nobody to ask"},
		{AllSteps, 2, "2–2 of 2 pieces deny ask safety allow mode | rm -rf / ──○──────○──────?─────────────✗ dangerous removal; nobody to ask"},
	} {
		if got := strings.Join(strings.Fields(strings.Join(WalkLines(d, c.steps, 95, c.height), " | ")), " "); got != c.want {
			t.Errorf("%d steps in %d lines:\n got %s\nwant %s", c.steps, c.height, got, c.want)
		}
	}
}
