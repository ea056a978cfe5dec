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
	compared := a.Same + a.Changed
	if compared == 0 {
		return ""
	}
	text := "Under today's settings, gatewalk reproduces " + strconv.Itoa(a.Same) + " of the latest " + prose.Count(compared, "recorded decision")
	if a.Unclear > 0 {
		text += " that it can check (it cannot check " + strconv.Itoa(a.Unclear) + " more)"
	}
	return text + "."
}
