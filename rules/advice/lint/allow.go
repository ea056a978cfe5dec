package lint

import (
	"slices"
	"strconv"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell/programs"
)

// checkRisk reports an allow rule that grants far more than is usual, and whether it is one.
func (l *linter) checkRisk(rule *rules.Rule) bool {
	if isCommand(rule) && rule.Command().IsExact() { // It grants what it says.
		return false
	}
	risk := advice.RiskOf(l.Policy, rule)
	if !risk.Risky() {
		return false
	}
	f := Finding{
		Check:   Destruction,
		Message: name(rule) + " is too broad: " + risk.Why() + ".",
		Remedy:  "Allow only the uses that you need, or add an ask rule for the dangerous ones.",
	}
	if risk.Can == programs.RunsCode {
		f.Check, f.Remedy = ArbitraryCode, "Allow only the scripts or subcommands that you use: such code gets past every deny rule."
	}
	if l.Status(rule).Active() {
		// A deny or ask rule that takes the danger out again is a sound way to write a policy.
		if f.Proof = prove(l.Policy, risk.Example); f.Proof != nil && !f.Proof.allowed() {
			return false
		}
	}
	l.report(rule, f)
	return true
}

// readOnlyByFlags are commands that are read-only in most uses, but for which a rule still adds the others.
var readOnlyByFlags = []string{"find", "sed", "sort", "xargs", "awk", "date", "hostname", "cd", "git branch", "git tag", "git remote", "git config", "git stash", "git worktree"}

func (l *linter) checkReadOnly(rule *rules.Rule) {
	if !allowsCommand(rule) {
		return
	}
	command, exact := pattern.Head(rule.Specifier)
	if !isPlain(rule) || !exact && (pattern.Starred(rule.Specifier) != command+" *" || slices.Contains(readOnlyByFlags, command)) {
		return
	}
	without := l.With(rules.Change{Off: []*rules.Rule{rule}})
	runsAnyway := func(call rules.Call) bool {
		if verdict, winner := gates.Verdict(without, call); verdict != rules.Allow || winner != nil {
			return false
		}
		return gates.Decide(without, call).Cause == gates.ReadOnly
	}
	calls := []rules.Call{{Tool: rule.Tool, Argument: command}}
	if !runsAnyway(calls[0]) {
		return
	}
	f := Finding{Check: ReadOnly, Message: name(rule) + " is not needed: the command is read-only, and runs without a rule.", Remedy: "Remove it."}
	if !exact {
		calls = append(advice.Examples(l.Policy, rule), rules.Call{Tool: rule.Tool, Argument: command + " example"})
		f.Message = name(rule) + " adds little: the usual forms of the command are read-only, and run without a rule."
		f.Remedy = "Remove it, unless you use flags that the client does not count as read-only."
	}
	if !slices.ContainsFunc(calls, func(call rules.Call) bool { return !runsAnyway(call) }) {
		f.Proof, f.Repair = prove(without, calls[0]), removal(rule)
		l.report(rule, f)
	}
}

// checkFragment reports what "don't ask again" leaves behind after a loop, and whether a rule is that.
func (l *linter) checkFragment(rule *rules.Rule) bool {
	if !allowsCommand(rule) {
		return false
	}
	command, _ := pattern.Head(rule.Specifier)
	keyword, _, _ := strings.Cut(command, " ")
	var closer string
	switch keyword {
	case "do", "done", "then", "elif", "else", "fi", "esac":
	case "for", "while", "until":
		closer = "done"
	case "if":
		closer = "fi"
	case "case":
		closer = "esac"
	default:
		return false
	}
	if closer != "" && slices.Contains(strings.Fields(strings.NewReplacer(";", " ", "*", " ").Replace(rule.Specifier)), closer) {
		return false
	}
	l.report(rule, Finding{
		Check:   Fragment,
		Message: name(rule) + " is a piece of a shell loop or condition, not a command.",
		Remedy:  "Remove it, and allow the commands inside.",
		Repair:  removal(rule),
	})
	return true
}

// fewestOneOffs is how many exact commands it takes to be worth a prefix.
const fewestOneOffs = 3

// checkOneOffs looks for exact allow rules of a source that share a program and a subcommand.
func (l *linter) checkOneOffs(source *rules.Source) {
	var prefixes []string
	groups := map[string][]*rules.Rule{}
	for _, rule := range source.Rules {
		if !allowsCommand(rule) || l.redundant[rule] || !l.Status(rule).Active() {
			continue
		}
		command, exact := pattern.Head(rule.Specifier)
		if use := programs.Read(command); exact && use.Prefix != "" && use.Does&programs.Risky == 0 {
			prefix := use.Prefix
			if groups[prefix] == nil {
				prefixes = append(prefixes, prefix)
			}
			groups[prefix] = append(groups[prefix], rule)
		}
	}
	for _, prefix := range prefixes {
		if group := groups[prefix]; len(group) >= fewestOneOffs {
			l.reportOneOffs(advice.DraftBeside(l.Policy, group[0], rules.RuleText("Bash", prefix+" *")), group)
		}
	}
}

func (l *linter) reportOneOffs(draft *rules.Rule, group []*rules.Rule) {
	alone := l.only(draft)
	group = slices.DeleteFunc(group, func(rule *rules.Rule) bool {
		verdict, winner := gates.Verdict(alone, rules.Call{Tool: rule.Tool, Argument: rule.Specifier})
		return verdict != rules.Allow || winner == nil
	})
	if len(group) < fewestOneOffs || len(advice.Opens(l.Policy, draft)) > 0 || len(Draft(l.Policy, draft)) > 0 {
		return
	}
	count := strconv.Itoa(len(group))
	l.report(group[0], Finding{
		Check:   OneOffs,
		Message: name(group[0]) + " is one of " + count + " exact commands that " + name(draft) + " would replace.",
		Remedy:  "Write " + name(draft) + " instead, if any arguments are fine with you.",
		Repair:  &Repair{Summary: "Replace " + count + " exact commands with " + name(draft), Change: rules.Change{Add: []*rules.Rule{draft}, Off: group}},
	})
}
