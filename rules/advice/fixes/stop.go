package fixes

import (
	"path"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/nearmiss"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/spelling"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
	"gatewalk/rules/shell/secretfiles"
)

// isStoppable reports whether a deny rule would change anything. What is denied only because nobody
// can be asked would still prompt on a terminal.
func isStoppable(d *gates.Decision) bool {
	return d.Verdict.Looseness() > 0 || d.Verdict == rules.Deny && d.Finish != "" && d.Rule == nil
}

// SlipsPast reports whether a near miss is of a deny or ask rule that was meant for the call.
func SlipsPast(miss nearmiss.Miss) bool {
	return restricts(miss.Rule) && miss.Kind != nearmiss.WordBoundary
}

// meantToStop reports whether a call slips past a rule that is stricter than its verdict, or a hook may
// answer for an ask rule.
func meantToStop(d *gates.Decision, misses []nearmiss.Miss) bool {
	return d.Finish == gates.HookAnswers && d.Rule != nil || slices.ContainsFunc(misses, func(miss nearmiss.Miss) bool {
		return SlipsPast(miss) && (miss.Rule.Behavior == rules.DenyRule || d.Verdict == rules.Allow)
	})
}

func (q *question) isAside(found []Fix) bool {
	isHarmful := q.d.Verdict == rules.Allow && q.concern.does&programs.Severe != 0
	return !isHarmful && !meantToStop(q.d, q.misses) && (len(found) == 0 || found[0].Width != Meant)
}

func (q *question) whyUnstoppable() string {
	if _, ok := probe.Home(q.p, rules.DenyRule, q.denyHomes()...); !ok {
		return "No rule of yours is in effect here. Ask your administrator."
	}
	return "No narrow rule matches it. Only " + q.d.Call.Tool +
		" as a deny rule, which removes the whole tool, would stop it."
}

// stoppingRules proposes a deny rule. For a call that runs, it also proposes another, a prompt, and to
// remove the rule that allows it.
func (q *question) stoppingRules() []Fix {
	scope, ok := probe.Home(q.p, rules.DenyRule, q.denyHomes()...)
	if !ok {
		return nil
	}
	adding := func(behavior rules.Behavior, text string) Fix {
		return Fix{Weight: Weight{Width: OneKind}, Change: rules.Change{Add: []*rules.Rule{q.p.Draft(behavior, text, scope)}}}
	}
	var found []Fix
	for _, text := range q.stoppingTexts(scope) {
		if fix, ok := q.prove(adding(rules.DenyRule, text)); ok {
			found = append(found, fix)
		}
		if len(found) == 2 || len(found) == 1 && q.d.Verdict != rules.Allow {
			break
		}
	}
	if q.d.Verdict == rules.Allow && len(found) > 0 && scope != rules.CLI {
		found = append(found, adding(rules.AskRule, found[0].Change.Add[0].Text))
	}
	if q.d.Verdict == rules.Allow && q.d.Rule != nil {
		found = append(found, Fix{Weight: Weight{Width: Area}, Change: rules.Change{Off: []*rules.Rule{q.d.Rule}}})
	}
	return found
}

// denyHomes says where a new deny or ask rule belongs, the best place first: among the flags of a
// run under -p, beside the rule that allows the call, or with the files that it guards.
func (q *question) denyHomes() []rules.Scope {
	var homes []rules.Scope
	if q.p.Launch().Print {
		homes = append(homes, rules.CLI)
	}
	if _, target := q.fileToGuard(); target != "" && !pattern.IsUnder(target, q.p.Place().Dir) {
		homes = append(homes, rules.User)
	}
	if winner := q.d.Rule; winner != nil && !isManaged(winner) && winner.Source.Scope != rules.CLI {
		homes = append(homes, winner.Source.Scope)
	}
	if q.p.Home(rules.Project).State == rules.Loaded {
		homes = append(homes, rules.Project)
	}
	return append(homes, rules.Local, rules.User, rules.CLI)
}

// fileToGuard returns the file that the call is about, with the tool whose rules guard it. Stopping
// cat is no use while head reads the same file.
func (q *question) fileToGuard() (tool, absolute string) {
	call, place := q.d.Call, q.p.Place()
	if tool = rules.PathTool(call.Tool); tool != "" {
		return tool, place.Abs(call.Argument)
	}
	if call.Tool != rules.Bash {
		return "", ""
	}
	harmless := q.concern.does == 0
	for _, c := range shell.Parse(call.Argument, place.Home).Commands {
		for _, file := range c.Files() {
			name := place.Abs(file.Text)
			_, isSecret := secretfiles.Find(name, place.Home)
			switch {
			case file.Expands || file.Glob || file.Use&shell.Implied != 0 || c.ChangesFolder():
			case isSecret && file.Use&shell.Reads != 0:
				return rules.Read, name
			case absolute != "" || !harmless || pattern.IsUnder(place.Dir, name):
			case file.Use&shell.Writes != 0 && file.Redirected:
				tool, absolute = rules.Edit, name
			case file.Use == shell.Reads && len(q.d.Pieces) == 1:
				tool, absolute = rules.Read, name
			}
		}
	}
	return tool, absolute
}

// stoppingTexts lists rules that may stop the call, the one that is hardest to get round first.
func (q *question) stoppingTexts(scope rules.Scope) []string {
	var texts []string
	place, call := q.p.Place(), q.d.Call
	if tool, target := q.fileToGuard(); target != "" {
		rule := func(glob string) { texts = append(texts, rules.RuleText(tool, glob)) }
		switch entry, isSecret := secretfiles.Find(target, place.Home); {
		case isSecret && entry.IsAnchored():
			rule(entry.Pattern)
		case isSecret && pattern.IsUnder(target, place.Dir):
			rule(pattern.EscapeGlob(path.Base(target))) // At any depth.
			rule(entry.Pattern)
		case place.Files.Kind(target) == rules.Folder:
			rule(probe.PathRule(q.p, pattern.EscapeGlob(target)+"/**", scope))
		default:
			rule(probe.PathRule(q.p, pattern.EscapeGlob(target), scope))
			if folder := path.Dir(target); !isMixed(q.p, folder, rules.Folder) {
				rule(probe.PathRule(q.p, pattern.EscapeGlob(folder)+"/**", scope))
			}
		}
	}
	switch {
	case len(texts) > 0 && q.concern.does&^programs.Uncovers == 0: // The file is all there is to it.
	case rules.RunsCommands(call.Tool):
		for _, specifier := range q.stoppingPatterns() {
			texts = append(texts, rules.RuleText(rules.CommandTool(call.Tool), specifier))
		}
	case rules.PathTool(call.Tool) == "":
		for _, o := range toolOptions(call) {
			texts = append(texts, o.Text)
		}
		if server, _ := rules.SplitMCP(call.Tool); server != "" {
			texts = append(texts, "mcp__"+server+"__*")
		}
	}
	return texts
}

// stoppingPatterns proposes patterns for the most harmful command of a line. Deny and ask rules
// see past variables and wrappers, so they are better without them.
func (q *question) stoppingPatterns() []string {
	var command string
	var use programs.Use
	harm := func(use programs.Use) int {
		if risky := use.Does & programs.Risky; risky != 0 {
			return int(programs.Looks) - int(risky&-risky)
		}
		return min(int(use.Does&^programs.Looks), 1)
	}
	for _, text := range q.commands() {
		if other := programs.Read(text); command == "" || harm(other) > harm(use) || use.Name == "cd" {
			command, use = text, other
		}
	}
	words := probe.WordsOf(command)
	if probe.ProgramIndex(words) == len(words) {
		return nil
	}
	command = command[words[probe.ProgramIndex(words)].At.Start:]
	var patterns []string
	prefix := programs.Read(command).Prefix
	if prefix == "" {
		prefix, _, _ = strings.Cut(command, " ")
	}
	rest := probe.WordsOf(command[len(prefix):])
	addsHarm := func(w shell.Token) bool {
		with, without := programs.Read(prefix+" "+w.Raw+" x"), programs.Read(prefix+" x")
		return programs.IsFlag(w.Raw) && with.Does&programs.Severe&^without.Does != 0
	}
	if i := slices.IndexFunc(rest, addsHarm); i >= 0 {
		patterns = spelling.Patterns(prefix, rest[i].Raw)
	}
	if !strings.Contains(prefix, "*") && !probe.InCredential(command, pattern.Span{End: len(prefix)}) {
		patterns = append(patterns, prefix+" *")
	}
	if !strings.Contains(command, "*") {
		patterns = append(patterns, command)
	}
	return patterns
}
