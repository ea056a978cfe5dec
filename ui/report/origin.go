package report

import (
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/compare"
)

// originSentence says which edit is responsible for a difference. mark spells a rule or a value.
func originSentence(p *rules.Policy, o compare.Origin, mark func(string) string) string {
	cameOrWent := func(named, went string) string {
		if o.Old {
			return named + " " + went + "."
		}
		return named + " is new."
	}
	switch {
	case o.Dropped != nil && o.Old:
		return "The client now drops all of " + p.Place().Short(o.Dropped.File) + ": " + o.Dropped.Why + "."
	case o.Dropped != nil:
		return p.Place().Short(o.Dropped.File) + " was repaired. The client used to drop it: " + o.Dropped.Why + "."
	case o.Replaces != nil:
		return string(o.Value.Key) + " changed from " + mark(o.Replaces.Text) + " to " + mark(o.Value.Text) + "."
	case o.Value != nil:
		return cameOrWent("The value "+mark(o.Value.Text)+" of "+string(o.Value.Key), "is gone")
	case o.Hook != nil:
		return cameOrWent("The "+string(o.Hook.Event)+" hook "+mark(o.Hook.Command), "is gone")
	case o.Server != nil:
		return cameOrWent("The MCP server "+mark(o.Server.Name), "is gone")
	case o.Rule == nil:
		return "Several edits do this together."
	}
	switch named := "The " + string(o.Rule.Behavior) + " rule " + mark(o.Rule.Text); {
	case o.Twin == nil:
		return cameOrWent(named, "was removed")
	case o.TwinStatus.Active() && o.Old:
		return named + " no longer stands after a rule that it made an exception to."
	case o.TwinStatus.Active():
		return named + " now stands after a rule that it makes an exception to."
	case o.Old:
		return named + " is no longer in effect: " + o.TwinStatus.Why + "."
	default:
		return named + " is now in effect. Before, " + o.TwinStatus.Why + "."
	}
}

// when says where a call is made, if not in the session as it starts.
func when(s compare.Session) string {
	var parts []string
	if s.Inside != nil {
		parts = append(parts, "inside the "+string(s.Inside.Kind)+" "+s.Inside.Name)
	}
	if s.StartsInAuto {
		parts = append(parts, "if sessions start in auto mode")
	} else if s.SwitchedTo != "" {
		parts = append(parts, "in "+s.SwitchedTo.Label()+" mode")
	}
	return strings.Join(parts, ", ")
}

func asWritten(text string) string { return text }
