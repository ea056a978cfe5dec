package report

import (
	"strings"

	"gatewalk/internal/text/prose"
	"gatewalk/rules/advice/compare"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// TidyTitle offers to take out the removable rules.
func TidyTitle(count int) string {
	return "Remove " + prose.Count(count, "rule") + ". That changes no verdict, in any mode, for anyone."
}

// Effects says which verdicts a repair changes, a sentence each, those that become looser first.
func Effects(report compare.Report) []string {
	const mostEach, longestCall = 4, 100
	var sentences []string
	for _, changes := range [][]compare.Difference{report.Looser, report.Tighter} {
		for _, change := range changes[:min(len(changes), mostEach)] {
			call := strings.TrimSpace("`" + layout.Excerpt(change.Call.String(), longestCall) + "` " + when(change.Session))
			sentences = append(sentences, call+": "+theme.Word(change.Before)+" → "+theme.Word(change.After)+".")
		}
		if more := len(changes) - mostEach; more > 0 {
			sentences = append(sentences, "And "+prose.Count(more, "more change")+" in that direction.")
		}
	}
	switch {
	case report.NothingChanges():
		return []string{"It changes no verdict on a plain command, path, host or tool here."}
	case len(sentences) == 0:
		return []string{"No call was found whose verdict it changes here."}
	}
	return sentences
}
