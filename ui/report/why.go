package report

import (
	"slices"
	"strings"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/advice/fixes"
	"gatewalk/rules/advice/nearmiss"
	"gatewalk/rules/gates"
)

// Story is a replay with its advice. Making one may read the disk; drawing it does not.
type Story struct {
	replay.Replay
	Difference replay.Difference
	NearMiss   string   // A sentence, or "".
	Fix        string   // A sentence or two, or "".
	Caveats    []Caveat // For a judgement of the classifier: the entries that it reads, and those that it does not.
	Repeats    string   // How often the like has happened, if the caller has counted.
}

// NewStory works out what there is to say about a replay.
func NewStory(r replay.Replay) *Story {
	s := &Story{Replay: r, Difference: r.Difference()}
	causeIsGone := s.Difference.Kind != "" && s.Difference.Kind != replay.SettingsChanged
	wasHeldUp := r.Outcome.Notable() || r.Outcome == history.Pending
	switch {
	case r.Outcome == history.SandboxBlocked, r.Spared && len(r.Today.Blocks) > 0:
		s.adviseOnBlocks()
	case r.Outcome == history.HookDenied:
		s.adviseOnHook()
	case r.Outage:
		s.Fix = "No autoMode entry cures an outage. Try again, or switch to Manual or acceptEdits mode, " +
			"which ask you instead."
	case r.Outcome == history.ClassifierDenied && r.Today.Verdict == rules.Allow:
		s.Fix = fixes.Steering(r.Policy, &r.Today)
	case r.Call.Tool == rules.Skill && r.Today.Verdict == rules.Allow && r.Outcome != history.Allowed:
		for _, caveat := range s.Advised().Caveats {
			if caveat.Kind == advice.SettingIdle {
				s.Fix = caveat.Idle.Message + " " + caveat.Idle.Remedy
			}
		}
	case r.Outcome == history.Declined, r.Unplaced(): // No fix goes against a "no".
	case s.Difference.Kind == replay.ServerDown:
		s.Fix = "Get the server to start; claude mcp list shows its state."
	case causeIsGone && (r.Outcome == history.RuleDenied || r.Outcome == history.NotOffered):
		// What stopped it is not in today's settings, so no change to them is known to help.
	case r.Today.Verdict != rules.Allow && wasHeldUp:
		s.advise()
	}
	return s
}

func (s *Story) adviseOnBlocks() {
	if len(s.Today.Blocks) == 0 {
		if s.Difference.Kind == "" {
			s.Difference = replay.Difference{Kind: replay.Unexplained, Why: "Today's settings do not account for that block."}
		}
		return
	}
	s.Fix = firstFix(s.Advised().To(fixes.Unblock))
}

// firstFix words the best remedy, with the next if the best is to change nothing.
func firstFix(a fixes.Remedies) string {
	switch {
	case len(a.Fixes) == 0:
		return a.Obstacle
	case a.Fixes[0].Kind != fixes.KeepAsking:
		return fixText(a.Fixes[0])
	}
	return fixText(a.Fixes[0]) + " Or: " + a.Fixes[1].Summary
}

func (s *Story) advise() {
	e := s.Advised()
	// The reason has told of a rule that matched and lost.
	if i := slices.IndexFunc(e.Misses, func(m nearmiss.Miss) bool { return m.Kind != nearmiss.Lost }); i >= 0 {
		miss := e.Misses[i]
		if s.NearMiss = miss.Why; miss.Rule != nil {
			s.NearMiss = miss.Rule.Text + " (" + s.Policy.Where(miss.Rule.At) + "): " + miss.Why
		}
	}
	a := e.To(fixes.LetRun)
	s.Fix = firstFix(a)
	if s.Outcome != history.ClassifierDenied {
		return
	}
	s.Caveats = slices.DeleteFunc(Caveats(e), func(c Caveat) bool { return c.Kind < advice.SettingIdle })
}

// adviseOnHook offers to switch a plugin off, if only its hook can have refused.
func (s *Story) adviseOnHook() {
	s.Fix = "Change the hook: no rule or mode overrides its denial."
	if len(s.Today.Hooks) != 1 {
		return
	}
	refusing := s.Policy.Supposing(rules.Deny)
	for _, fix := range fixes.For(refusing, new(gates.Decide(refusing, s.Today.Call)), fixes.LetRun).Fixes {
		if fix.Kind == fixes.PluginOff {
			s.Fix = fixText(fix)
		}
	}
}

// Lines draws the record, today's decision and the advice. The deciding rule's line may be as
// wide as ruleWidth, since its file and line are the answer.
func (s *Story) Lines(width, ruleWidth int) []string {
	secret.Remember(s.Call.Argument)
	headline := strings.TrimSpace(Headline(s.Policy, &s.Today, ruleWidth-labelWidth))
	f := recordFields(s.Record, width)
	f.add("Repeats", plain(s.Repeats))
	f.put("Today", headline)
	if !isBlocked(&s.Today) {
		f.add("", plain(s.Today.Reason))
	}
	f.add("", plain(whyBlocked(&s.Today)))
	if s.Spared && len(s.Today.Blocks) == 0 {
		f.add("", muted(strings.Join(s.Today.Notes, " ")))
	}
	if s.Mode == "" && s.Difference.Kind != replay.OtherMode {
		f.add("", muted("The log does not give the mode, so this supposes "+s.Today.Mode.Label()+"."))
	}
	if launch := s.Policy.Launch(); launch.Session != 0 {
		f.add("Session", muted(SessionLine(launch.Session, launch.Args)))
	}
	for _, source := range s.Policy.Dropped() {
		told := slices.ContainsFunc(s.Today.Matches, func(m gates.Match) bool { return m.Rule.Source == source })
		if source.Kind == rules.SettingsSource && s.Today.Rule == nil && !told {
			f.add("Warning", warning(s.Policy.NotInEffect(source)))
		}
	}
	for _, caveat := range s.Caveats {
		f.add(caveat.Title, plain(caveat.Sentence).as(caveat.Role))
	}
	f.add("Differs", warning(s.Difference.Why))
	f.add("Near miss", plain(s.NearMiss))
	f.add("Fix", plain(s.Fix))
	return f.lines
}
