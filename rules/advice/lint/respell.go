package lint

import (
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice"
	"gatewalk/rules/pattern"
)

// synonyms are flags that mean the same to a command.
var synonyms = []struct {
	command string
	flags   []string
}{
	{"rm", []string{"-rf", "-fr", "-r -f", "-Rf"}},
	{"rm", []string{"-r", "-R", "--recursive"}},
	{"git push", []string{"--force", "-f"}},
	{"git push", []string{"--delete", "-d"}},
	{"git clean", []string{"-fd", "-df"}},
	{"git clean", []string{"-f", "--force"}},
	{"git branch", []string{"-D", "--delete --force"}},
	{"git commit", []string{"--no-verify", "-n"}},
	{"npm", []string{"install", "i"}},
}

// operands are what a command is usually given, and what its flags may also follow.
var operands = [][2]string{
	{"git push", "origin main"}, {"git reset", "HEAD~1"}, {"git commit", "-m wip"}, {"git clean", "-x"},
	{"rm", "build"}, {"sudo", "make install"}, {"curl", "https://example.com"}, {"wget", "https://example.com"},
	{"npm publish", "--access public"}, {"terraform destroy", "-auto-approve"}, {"terraform apply", "-auto-approve"},
}

// respelling is another way to write a command, and what to do about it.
type respelling struct {
	command, remedy string
	// unusual marks one that any rule would miss. It counts only if it then runs without a prompt.
	unusual bool
}

// checkRespellings reports a deny rule that the model can get past without meaning to.
func (l *linter) checkRespellings(rule *rules.Rule) {
	if rule.Tool != "Bash" || !isCommand(rule) {
		return
	}
	for _, other := range l.respellings(rule) {
		proof := prove(l.Policy, rules.Call{Tool: rule.Tool, Argument: other.command})
		if proof == nil || proof.obeys(rules.AskRule) || other.unusual && (!proof.allowed() || proof.Rule == nil) {
			continue
		}
		if proof.Verdict == rules.Deny { // Only because nobody can be asked, which proves nothing.
			proof = nil
		}
		l.report(rule, Finding{
			Check: Evadable, Message: name(rule) + " does not stop `" + other.command + "`.", Remedy: other.remedy, Proof: proof,
		})
		return
	}
}

func (l *linter) respellings(rule *rules.Rule) []respelling {
	written, exact := pattern.Head(rule.Specifier)
	if strings.Contains(strings.TrimSuffix(rule.Specifier, "*"), "*") {
		return nil // Its author has thought about order already.
	}
	found := append(withOperands(rule, written, exact), l.withSynonyms(rule, written)...)
	if rest, ok := cutWords(written, "git"); ok && rest != "" && !strings.Contains(rest, ":") {
		found = append(found, respelling{
			command: "git -C . " + rest, unusual: true,
			remedy: "Narrow the allow rule that lets it run, or also deny " + rules.RuleText(rule.Tool, "git * "+rest+"*") + ".",
		})
	}
	return found
}

// withOperands gives the command of a rule its usual operands: after all of it, or before its flags.
func withOperands(rule *rules.Rule, written string, exact bool) []respelling {
	var found []respelling
	for _, usual := range operands {
		command, operand := usual[0], usual[1]
		flags, ok := cutWords(written, command)
		switch {
		case !ok || slices.ContainsFunc(strings.Fields(flags), func(word string) bool { return word[0] != '-' }):
		case exact:
			found = append(found, respelling{command: written + " " + operand, remedy: "Change it to " + rules.RuleText(rule.Tool, written+" *") + ": without a *, a rule is for one exact command."})
		case flags != "" && strings.HasPrefix(command, "git "):
			found = append(found, respelling{command: command + " " + operand + " " + flags, remedy: broaden(rule, command)})
		}
	}
	return found
}

// withSynonyms spells the flag that a rule names in each other way.
func (l *linter) withSynonyms(rule *rules.Rule, written string) []respelling {
	var found []respelling
	for _, row := range synonyms {
		rest, ok := cutWords(written, row.command)
		for _, flag := range row.flags {
			after, has := cutWords(rest, flag)
			if !ok || !has {
				continue
			}
			if example, ok := l.typical(rule, written); ok {
				after = strings.TrimSpace(example[len(row.command)+1+len(flag):])
			}
			for _, synonym := range row.flags {
				found = append(found, respelling{command: strings.TrimSpace(row.command + " " + synonym + " " + after), remedy: broaden(rule, row.command)})
			}
		}
	}
	return found
}

// typical returns a usual command for a rule, which starts with the rule's own words.
func (l *linter) typical(rule *rules.Rule, written string) (string, bool) {
	call, ok := advice.Example(l.Policy, rule)
	_, whole := cutWords(call.Argument, written)
	return call.Argument, ok && whole
}

func broaden(rule *rules.Rule, command string) string {
	return "A rule matches text, not meaning. Add an ask rule for " + rules.RuleText(rule.Tool, command+" *") + ", or deny each spelling."
}

// cutWords returns what follows some whole words at the start of a text.
func cutWords(text, words string) (string, bool) {
	rest, ok := strings.CutPrefix(text+" ", words+" ")
	return strings.TrimSpace(rest), ok
}
