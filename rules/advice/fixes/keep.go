package fixes

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/phrases"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/powershell"
	"gatewalk/rules/shell/programs"
)

// concern is the harm that a call can do.
type concern struct {
	does   programs.Ability
	by     map[programs.Ability]string // For each single ability, the first command or tool that has it.
	secret string                      // A secret file that it names.
}

func (c *concern) add(name string, does programs.Ability) {
	for can := range (does &^ c.does &^ programs.Unknown).Each() {
		c.does, c.by[can] = c.does|can, name
	}
}

// sentence says the worst of it, if there is any. Nearly every one-off runs code, so other severe harm says more.
func (c *concern) sentence() string {
	for can := range cmp.Or(c.does&programs.Severe&^programs.RunsCode, c.does).Each() {
		if can == programs.Uncovers && c.secret != "" {
			return "Secrets are kept in " + probe.Code(c.secret) + "."
		}
		return probe.Code(c.by[can]) + " " + can.Words() + "."
	}
	return ""
}

// isHarmful reports whether the call does more than any one-off, which runs or installs some code.
func (c *concern) isHarmful() bool { return c.does&^(programs.RunsCode|programs.Installs) != 0 }

func (q *question) concernOf() concern {
	c := concern{by: map[programs.Ability]string{}}
	if server, name := rules.SplitMCP(q.d.Call.Tool); server != "" {
		c.add(name, programs.ByToolName(name)&programs.Severe)
	}
	for _, piece := range q.d.Pieces {
		if piece.Path != "" && risk.IsSecret(q.p, piece.Path) && !programs.Read(piece.Text).Has(programs.NamesOnly) {
			c.does, c.secret = c.does|programs.Uncovers, q.p.Place().Short(piece.Path)
		}
	}
	for _, text := range q.commands() {
		use := readCommand(q.p, text)
		if wrapper, _, _ := strings.Cut(text, " "); use.Inner > 0 {
			c.add(wrapper, use.Does&programs.Read(wrapper).Does&programs.ChangesSystem)
		}
		c.add(use.Name, use.Risks())
		for _, remote := range commandsIn(q.p, rules.Call{Tool: rules.Bash, Argument: use.Remote}) {
			there := programs.Read(remote)
			c.add(there.Name, there.Risks())
		}
	}
	return c
}

// commands lists the simple commands of the call that are held up; for a call that runs, all of them.
func (q *question) commands() []string {
	if len(q.d.Pieces) == 1 || !rules.RunsCommands(q.d.Call.Tool) { // The piece may be a whole line.
		return commandsIn(q.p, q.d.Call)
	}
	var texts []string
	for _, piece := range q.d.Pieces {
		if piece.Verdict != rules.Allow || q.d.Verdict == rules.Allow {
			texts = append(texts, piece.Text)
		}
	}
	return texts
}

// commandsIn lists the simple commands of a call, if it has any.
func commandsIn(p *rules.Policy, call rules.Call) (texts []string) {
	switch rules.CommandTool(call.Tool) {
	case rules.PowerShell:
		for _, c := range powershell.Parse(call.Argument).Commands {
			texts = append(texts, c.Text)
		}
	case rules.Bash:
		for _, c := range shell.Parse(call.Argument, p.Place().Home).Commands {
			texts = append(texts, c.Text)
		}
	}
	return texts
}

// keepWeight is what changing nothing is worth. It is no answer where nobody meant the call to be refused.
func (q *question) keepWeight() Weight {
	if q.d.Verdict.Looseness() == 0 && q.d.Rule == nil {
		return Weight{Width: Refusal}
	}
	return Weight{}
}

// keep proposes to change nothing, and says why.
func (q *question) keep() []Fix {
	fix := Fix{Kind: KeepAsking, Weight: q.keepWeight()}
	switch {
	case restricts(q.d.Rule):
		fix.step = "leave the " + string(q.d.Rule.Behavior) + " rule as it is"
	case q.d.Verdict == rules.Classifier:
		fix.step = "leave it to the classifier"
		fix.note = q.steering()
	case q.d.Verdict != rules.Ask:
		fix.step = "leave it refused, unless it is meant to run with nobody looking"
	case q.concern.isHarmful():
		fix.step = "approve it each time"
	default:
		fix.step = "approve it this once"
	}
	return []Fix{fix}
}

// whyKeep gives the weightiest reason to change nothing.
func (q *question) whyKeep() string {
	harm := q.concern.sentence()
	if restricts(q.d.Rule) && q.d.Rule.Family().IsPath() {
		return cmp.Or(harm, "It may be there to guard just this path.")
	}
	if restricts(q.d.Rule) {
		return cmp.Or(harm, "No allow rule can make an exception to it for this call.")
	}
	if why := q.whyNoRuleCan(); why != "" {
		if q.concern.isHarmful() { // Whoever approves it should know.
			return harm + " " + why
		}
		return why
	}
	if q.vetoed.Tool != "" && q.vetoed.String() == q.d.Call.String() {
		return strings.TrimSpace(harm + " You have declined this call, so no rule is offered for it.")
	}
	if q.vetoed.Tool != "" {
		declined := probe.Code(q.vetoed.String())
		return strings.TrimSpace(harm + " A rule for it would cover " + declined + ", which you declined.")
	}
	if programs.Program(q.concern.by[programs.ChangesSystem]).Has(programs.StopsProcesses) {
		return harm + " What the model starts with run_in_background, it can stop with TaskStop."
	}
	if harm != "" {
		return harm
	}
	return "No rule is worth it: " + q.whyNoRuleShould() + "."
}

// whyNoRuleCan says why an allow rule cannot help, or returns "".
func (q *question) whyNoRuleCan() string {
	p, d := q.p, q.d
	isLoadedByName := func(s rules.Server) bool {
		return s.Unnamed && strings.HasPrefix(d.Call.Tool, rules.ServerPrefix(s.Name)+"__")
	}
	if d.Cause == gates.NotOffered && slices.ContainsFunc(p.Servers(), isLoadedByName) {
		return "For the action to load the server, " + passFlags(p, []string{"--allowedTools", d.Call.Tool}) + "."
	}
	for _, piece := range heldUp(d) {
		switch obstacle := phrases.OfCause(piece.Cause).Obstacle; {
		case piece.Objection == gates.DeniedInScript:
			return "No allow rule can approve this script. Leave the denied command out of it."
		case piece.Cause == gates.ByHook:
			return "No rule overrides the hook's answer. Change the hook at " + p.Where(d.Hooks[0].At) + "."
		case obstacle != "" && !slices.Contains(yieldToCommandRule, piece.Objection):
			return obstacle
		}
	}
	if only := p.Value(rules.KeyManagedRulesOnly); only.Text == "true" {
		return "No rule of yours can help: managed settings allow only their own rules (" + p.Where(only.At) +
			"). Ask your administrator."
	}
	return ""
}

// whyNoRuleShould is a clause that says what speaks against the rules for a harmless call.
func (q *question) whyNoRuleShould() string {
	for _, piece := range heldUp(q.d) {
		use, shown := readCommand(q.p, piece.Text), probe.FromHome(q.p, piece.Path)
		switch {
		case secret.Holds(piece.Text):
			return "it would hold a credential. Pass that through the environment or a file"
		case piece.Cause == gates.Outside && isMixed(q.p, piece.Path, kindAt(q.p, q.d.Call, piece, piece.Path)):
			return "one for " + shown + " would cover all that is in it"
		case piece.Cause == gates.Outside && steersSystem(q.p, piece.Path) && fileTool(q.p, q.d.Call, piece) == rules.Edit:
			return shown + " is where programs and their settings are kept"
		case piece.Cause != gates.NoRule || !rules.RunsCommands(q.d.Call.Tool) || use.Prefix == "":
		case use.Does&programs.Unknown != 0 && !use.OnFiles:
			return "gatewalk does not know what " + probe.Code(use.Name) + " can do"
		default:
			wide := q.p.Draft(rules.AllowRule, rules.RuleText(rules.CommandTool(q.d.Call.Tool), use.Prefix+" *"), rules.Local)
			clause := wide.Text + " is too wide, since "
			if use.Does == programs.Looks {
				clause = "this " + probe.Code(use.Name) + " only reads, but " + clause
			}
			if opened := q.Opens(wide); len(opened) > 0 {
				return clause + opened[0].Why()
			}
		}
	}
	if len(q.allowRules()) == 0 {
		return "no narrow one lets all of it run"
	}
	return "the call is unlikely to come again as it is"
}
