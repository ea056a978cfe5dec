package report

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"gatewalk/internal/review"
	"gatewalk/internal/text/prose"
	"gatewalk/internal/tidy"
	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
	"gatewalk/settings/edit"
	"gatewalk/ui/layout"
	"gatewalk/ui/theme"
)

// TidyTitle offers to take out the removable rules.
func TidyTitle(count int) string {
	return "Remove " + prose.Count(count, "rule") + ". That changes no verdict, in any mode, for anyone."
}

// Changed says how the verdict on a call changes: "`make`: asks → allowed". It is safe.
func Changed(d compare.Difference) string {
	const longestCall = 100
	call := strings.TrimSpace("`" + layout.Excerpt(d.Call.String(), longestCall) + "` " + when(d.Session))
	return call + ": " + theme.Word(d.Before) + " → " + theme.Word(d.After)
}

func isLostGuard(o compare.Origin) bool {
	return o.Old && o.Rule != nil && o.Rule.Behavior != rules.AllowRule
}

// unguarded is [Changed] with the deny or ask rule that is lost, unless the call spells it.
func unguarded(d compare.Difference) string {
	if d.Rule.Text == d.Call.String() {
		return Changed(d)
	}
	return Changed(d) + ", without " + layout.Excerpt(d.Rule.Text, 100)
}

// changedKeys words the settings that change in one direction, as diff does. It is safe.
func changedKeys(e tidy.Effects, direction review.Direction) []string {
	changes := Filter(e.Keys, func(c review.Finding) bool { return c.Direction == direction })
	return each(changes, func(c review.Finding) (text string) {
		for _, part := range changeSentence(c) {
			if part.code {
				part.text = "`" + part.text + "`"
			}
			text += part.text
		}
		return layout.OneLine(text)
	})
}

// LooserLines is what a preview leads with: all that an edit loosens, or may. Lost deny and ask
// rules come first. It is empty if there is nothing of the kind.
func LooserLines(e tidy.Effects, width int) []string {
	const most = 8
	var lines []string
	for _, part := range []struct {
		title  string
		looser []compare.Difference
		keys   []string
	}{
		{"Looser", e.Looser, changedKeys(e, review.Looser)},
		{"Looser for others who have this project", e.LooserForTeammates, nil},
		{"Looser in your other projects", e.LooserElsewhere, nil},
	} {
		var guards, others []string
		for _, d := range part.looser {
			if isLostGuard(d.Origin) {
				guards = append(guards, unguarded(d))
			} else {
				others = append(others, Changed(d))
			}
		}
		items := slices.Concat(guards, part.keys, others)
		lines = append(lines, titledList(theme.BadLoud, "! "+part.title, items, most, width)...)
	}
	var unproven []string
	for _, origin := range e.MayBeLooser {
		if origin.Rule != nil {
			unproven = append(unproven, "the change to "+layout.Excerpt(origin.Rule.Text, 100))
		} else {
			unproven = append(unproven, "a change to a setting")
		}
	}
	for _, file := range e.Unexamined {
		unproven = append(unproven, layout.OneLine(file)+", which does not count in this folder, was not examined")
	}
	return append(lines, titledList(theme.WarnLoud, "! May be looser", slices.Compact(unproven), most/2, width)...)
}

// EffectLines is [LooserLines], and then what gets stricter.
func EffectLines(e tidy.Effects, width int) []string {
	const most = 3
	lines := LooserLines(e, width)
	switch {
	case lines != nil:
	case e.NothingChanges():
		lines = layout.Wrap(theme.Good, "It changes no verdict on a plain command, path, host or tool here.", width)
	default:
		lines = layout.Wrap(theme.Good, "No plain command, path, host or tool gets looser here.", width)
	}
	stricter := append(each(e.Tighter, Changed), changedKeys(e, review.Tighter)...)
	return append(lines, titledList(theme.Strong, "Stricter", stricter, most, width)...)
}

// titledList sets safe items under a title, and counts those past a limit. Without items there is no title.
func titledList(role theme.Role, title string, items []string, most, width int) []string {
	if more := len(items) - most; more > 1 {
		items = append(items[:most:most], "and "+prose.Count(more, "more change")+" in that direction")
	}
	var lines []string
	for _, item := range items {
		wrapped := layout.Wrap(theme.Plain, item, width-4)
		lines = append(append(lines, "  "+wrapped[0]), layout.Indent("    ", wrapped[1:])...)
	}
	return titled(role, title, lines)
}

// Tidied sums up a run of lint --fix, of whose edits undo can take back the latest few.
func Tidied(before, after, edits, undoable int) string {
	text := "From " + prose.Count(before, "rule") + " to " + strconv.Itoa(after) + "."
	which := "the "
	if undoable < edits {
		which = "the last "
	}
	switch undoable {
	case 0:
		return text
	case 1:
		return text + " gatewalk undo takes " + which + "edit back."
	}
	return text + " gatewalk undo takes " + which + strconv.Itoa(undoable) + " edits back, one at a time."
}

// NoUndo warns of a plan that [edit.Plan.CanUndo] is false of.
const NoUndo = "This takes a credential out of a shared file, so gatewalk undo will not put it back. " +
	"The backup keeps the old text."

// UndoTitle offers to take an edit back.
func UndoTitle(plan *edit.Plan, made time.Time) string {
	sentences := []string{"Take back the edit of " + made.Local().Format("2 January 2006 at 15:04") + "."}
	if later := plan.PassedOver; len(later) > 0 {
		sentences = append(sentences, "That passes over "+prose.Count(len(later), "later edit")+
			", which undo then forgets. gatewalk "+later[0].Error()+".")
	}
	for _, file := range plan.Files {
		if file.Removes() {
			sentences = append(sentences, "That removes "+file.Path+", which it created.")
		}
	}
	return strings.Join(sentences, " ")
}
