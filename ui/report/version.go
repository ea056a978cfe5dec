package report

import (
	"strconv"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/prose"
	"gatewalk/rules"
)

// FarVersion warns of a client that is far from the measured one, in words that are not yet safe.
// It is empty for any other. whose is what ran it, such as "Your latest session".
func FarVersion(whose string, version history.Version) string {
	if !version.Far() {
		return ""
	}
	age := "newer"
	if version.Before(rules.ClientVersion) {
		age = "older"
	}
	return whose + " ran Claude Code " + string(version) + ", which is much " + age + " than the " + rules.ClientVersion +
		" that gatewalk was measured against. Some verdicts may differ."
}

// Reproduced says how many of the latest recorded decisions gatewalk reproduces.
func Reproduced(a replay.Agreement) string {
	switch {
	case a.Same+a.Changed == 0:
		return ""
	case a.Unclear == 0:
		return "Under today's settings, gatewalk reproduces " + strconv.Itoa(a.Same) + " of the latest " + prose.Count(a.Calls(), "recorded decision") + "."
	}
	return "Of the latest " + prose.Count(a.Calls(), "recorded decision") + ", gatewalk can check " + strconv.Itoa(a.Same+a.Changed) +
		", and under today's settings reproduces " + strconv.Itoa(a.Same) + "."
}
