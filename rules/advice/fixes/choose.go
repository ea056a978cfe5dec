package fixes

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/advice/probe"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

// Chooser picks allow rules: for one call's fixes, for lint, and for a whole history. It is not safe
// for concurrent use.
type Chooser struct {
	p      *rules.Policy
	risks  map[string][]risk.Risk   // By a rule's text.
	drafts map[draftKey]*rules.Rule // Nil for one that is unfit.
}

type draftKey struct {
	text  string
	scope rules.Scope
}

// NewChooser makes one for a policy.
func NewChooser(p *rules.Policy) *Chooser {
	return &Chooser{p, map[string][]risk.Risk{}, map[draftKey]*rules.Rule{}}
}

// Option is an allow rule that would approve a part of a call.
type Option struct {
	Text string
	Weight
	// Guard is a deny rule that has to come with it, or "".
	Guard string
}

// Rules drafts the option's rules.
func (o Option) Rules(p *rules.Policy, scope rules.Scope) []*rules.Rule {
	drafts := []*rules.Rule{p.Draft(rules.AllowRule, o.Text, scope)}
	if o.Guard != "" {
		drafts = append(drafts, p.Draft(rules.DenyRule, o.Guard, scope))
	}
	return drafts
}

// Vet adds to an option's weight what its rule opens. It reports false if the rule must never be proposed.
func (c *Chooser) Vet(o Option, scope rules.Scope) (Option, bool) {
	key := draftKey{o.Text, scope}
	if _, known := c.drafts[key]; !known {
		if c.drafts[key] = c.p.Draft(rules.AllowRule, o.Text, scope); c.isUnfit(c.drafts[key]) {
			c.drafts[key] = nil
		}
	}
	if c.drafts[key] == nil {
		return o, false
	}
	for _, opened := range c.Opens(c.drafts[key]) {
		if opened.Excuse != risk.Stated {
			o.Risks |= opened.Can &^ o.Allows
		}
	}
	return o, true
}

// Best returns the option that scores highest, and of equals the narrowest.
func (c *Chooser) Best(options []Option, scope rules.Scope) (best Option, found bool) {
	for _, o := range options {
		if o, fit := c.Vet(o, scope); fit && (!found || o.Score() > best.Score()) {
			best, found = o, true
		}
	}
	return best, found
}

// Opens is [risk.Of], worked out once for each allow rule.
func (c *Chooser) Opens(rule *rules.Rule) []risk.Risk {
	risks, known := c.risks[rule.Text]
	if !known {
		risks = risk.Of(c.p, rule)
		c.risks[rule.Text] = risks
	}
	return risks
}

// isUnfit reports whether a rule must never be proposed.
func (c *Chooser) isUnfit(rule *rules.Rule) bool {
	// In a flag, the client takes a rule to end at its first closing parenthesis.
	isTorn := isFlagRule(rule) && strings.Count(rule.Text, ")") > 1
	if isTorn || isManaged(rule) || rule.Flaw() != "" || !probe.IsPlainText(rule.Text) {
		return true
	}
	return !restricts(rule) && slices.ContainsFunc(c.Opens(rule), func(r risk.Risk) bool {
		return r.Can&programs.Severe != 0 && r.Excuse != risk.FarFetched && !IsDeliberate(rule, r)
	})
}

// IsDeliberate reports whether a risk is the very point of its rule, and one that a person may mean to take: the
// rule names one command or a folder, or says outright what it publishes.
func IsDeliberate(rule *rules.Rule, r risk.Risk) bool {
	onlyPublishes := r.Can&(programs.Publishes|programs.Acts) != 0
	return r.Excuse == risk.Stated && (isExact(rule) || rule.Family().IsPath() || onlyPublishes)
}

// isExact reports whether a rule is written for one command, file or MCP tool.
func isExact(rule *rules.Rule) bool {
	namesOne := rule.Specifier != "" && rule.Tool != rules.WebFetch || strings.Count(rule.Tool, "__") > 1
	return namesOne && !strings.Contains(rule.Text, "*")
}

// Needs lists, for each part of a call that wants approval, the rules that might give it, the narrowest
// first. They are not vetted yet. It returns nil if no allow rule helps one of the parts.
func Needs(p *rules.Policy, d *gates.Decision, scope rules.Scope) [][]Option {
	var needs [][]Option
	for _, piece := range heldUp(d) {
		found := needsOf(p, d.Call, piece, scope)
		if piece.Rule != nil || slices.ContainsFunc(found, func(options []Option) bool { return len(options) == 0 }) {
			return nil
		}
		needs = append(needs, found...)
	}
	return needs
}

// heldUp lists the pieces that are not approved. If the client objects to the line itself, only a
// rule for the whole line helps, and that makes rules for its commands idle.
func heldUp(d *gates.Decision) []gates.Piece {
	i := slices.IndexFunc(d.Pieces, func(piece gates.Piece) bool { return piece.Cause == gates.TooComplex })
	if i >= 0 && d.Rule == nil {
		return d.Pieces[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(d.Pieces), func(piece gates.Piece) bool { return piece.Verdict == rules.Allow })
}

// yieldToCommandRule are the checks that a rule for the one command satisfies.
var yieldToCommandRule = []gates.Objection{gates.SedScript, gates.LeavesSandbox, gates.HostedLine}

func needsOf(p *rules.Policy, call rules.Call, piece gates.Piece, scope rules.Scope) [][]Option {
	tool, isFileTool := rules.CommandTool(call.Tool), rules.PathTool(call.Tool) != ""
	isAboutPath := piece.Cause == gates.Outside && piece.Path != "" || piece.Objection == gates.Redirection ||
		piece.Objection == gates.ChangesFile && tool == rules.PowerShell
	switch {
	case piece.Verdict == rules.Hidden && isFileTool:
		// The bare name would also approve it outside the working directories.
		return [][]Option{{{Text: tool + "(*)", Weight: Weight{Width: OneKind}}}}
	case isFileTool, isAboutPath:
		return pathNeeds(p, call, piece, scope)
	case piece.Verdict == rules.Hidden, !rules.RunsCommands(tool):
		return [][]Option{toolOptions(call)}
	case piece.Cause == gates.NoRule, slices.Contains(yieldToCommandRule, piece.Objection):
		return [][]Option{CommandOptions(p, tool, piece.Text)}
	}
	return [][]Option{lineOptions(p, call)}
}

// toolOptions is the rule for a tool that takes neither a command nor a path. It never names a whole
// MCP server: calls to some tools say nothing about the others.
func toolOptions(call rules.Call) []Option {
	o := Option{Text: call.Tool, Weight: Weight{Width: OneKind}}
	switch host := rules.Host(call.Argument); {
	case call.Tool == rules.WebFetch && (host == "" || strings.Contains(host, "*")):
		return nil
	case call.Tool == rules.WebFetch:
		o.Text = rules.RuleText(call.Tool, "domain:"+host)
	case rules.Delegates(call.Tool):
		o.Text = rules.RuleText(call.Tool, call.Argument)
	case rules.IsMCP(call.Tool):
		_, name := rules.SplitMCP(call.Tool)
		o.Allows = programs.ByToolName(name) & programs.Severe
	}
	return []Option{o}
}

// lineOptions is the rule for a whole line, to which some of the client's checks yield.
func lineOptions(p *rules.Policy, call rules.Call) []Option {
	line := strings.TrimSpace(call.Argument)
	if len(line) > longestHabit || strings.ContainsAny(line, notInExactRule) {
		return nil
	}
	text := rules.RuleText(rules.CommandTool(call.Tool), line)
	return []Option{{Text: text, Weight: Weight{Width: Once, Allows: Does(p, call)}}}
}

// Does returns the risky things that the commands of a call do.
func Does(p *rules.Policy, call rules.Call) (does programs.Ability) {
	for _, command := range commandsIn(p, call) {
		does |= readCommand(p, command).Risks()
	}
	return does
}

// CommandOptions lists the rules for a simple command: the command itself, and its prefix.
func CommandOptions(p *rules.Policy, tool, command string) []Option {
	if line := shell.Parse(command, p.Place().Home); tool == rules.Bash && line.Obstacle == "" && len(line.Commands) == 1 {
		command = line.Commands[0].Stripped() // So that a rule also covers other timeouts.
	}
	use := readCommand(p, command)
	var options []Option
	exact, prefix := Weight{Width: Once, Allows: use.Risks()}, Weight{Width: OneKind, Allows: use.Risks()}
	if isHabit(command, use) && !isStranger(p, use) {
		exact.Width = OneCall
	}
	if !strings.ContainsAny(command, notInExactRule) {
		options = append(options, Option{Text: rules.RuleText(tool, command), Weight: exact})
	}
	if use.Prefix == "" || probe.InCredential(command, pattern.Span{End: len(use.Prefix)}) {
		return options
	}
	isUnknown := use.Does&programs.Unknown != 0 && !use.OnFiles
	// make test * would take in make test deploy.
	takesTasks := use.Does&programs.MoreTasks != 0 && !strings.ContainsAny(command[len(use.Prefix):], "-=")
	exactIsSafer := exact.Width == OneCall && (takesTasks || harm(use.Risks()) > 0)
	if isUnknown || exactIsSafer || setsChangingValue(command) {
		prefix.Width = Guess
	}
	starts := []string{use.Prefix}
	if isUnknown {
		starts = guessedStarts(command, use.Prefix)
	}
	for _, start := range starts {
		options = append(options, Option{Text: rules.RuleText(tool, start+" *"), Weight: prefix})
	}
	return options
}

// guessedStarts lists the starts that may say what an unknown command does, the longest first. Any name among
// its first words may be a subcommand, and one that comes first is taken to be.
func guessedStarts(command, prefix string) []string {
	starts, words := []string{prefix}, shell.FirstWords(command[len(prefix):], mostHabitWords)
	for i, word := range words {
		start := command[:len(prefix)+word.At.End]
		if strings.ContainsAny(start, notInExactRule) || probe.InCredential(command, pattern.Span{End: len(start)}) {
			break
		}
		if programs.IsName(word.Raw) && i == 0 {
			starts[0] = start
		} else if programs.IsName(word.Raw) {
			starts = slices.Insert(starts, 0, start)
		}
	}
	return starts
}

// readCommand is [programs.Read], with less faith in a script: one is known only if it lies in the
// working directories, and its name says what it is for. It also knows a credential's variable.
func readCommand(p *rules.Policy, command string) programs.Use {
	use := programs.Read(command)
	if use.Has(programs.Echoes) && secret.Expands(command) {
		use.Does |= programs.Uncovers
	}
	if use.Script == "" {
		return use
	}
	isOwn := p.IsWorking(p.Place().Abs(use.Script))
	if isOwn && strings.HasPrefix(use.Script, "/tmp/") { // The project itself lies there.
		use.Does &^= programs.RunsCode
	}
	isPackage := !programs.IsCode(use.Script) && strings.Contains(use.Name, " ") // As in go run ./cmd/shop.
	isRoutine := programs.ByName(strings.ReplaceAll(use.Name, " ", "-"))&(programs.Builds|programs.Looks) != 0
	if !isOwn || !isPackage && !isRoutine {
		use.Does |= programs.Unknown
	}
	return use
}

const (
	// notInExactRule are the characters with which a rule would stand for more than one command.
	notInExactRule = "*$`\n"
	// These bound a command that is likely to come again unchanged.
	longestHabit   = 80
	mostHabitWords = 6
)

// isHabit reports whether a command is likely to come again unchanged: it is short, and names no message,
// pattern, number or particular file. Nobody asks for help, installs a package or runs a scratch file twice.
func isHabit(command string, use programs.Use) bool {
	isOneOff := use.Prefix == "" && strings.Contains(command, " ") || use.Does&programs.Installs != 0 ||
		use.Script != "" && use.Does&programs.RunsCode != 0
	if isOneOff || len(command) > longestHabit || setsChangingValue(command) {
		return false
	}
	words := shell.Fields(command[len(cmp.Or(use.Prefix, command)):])
	if use.Does&programs.Unknown != 0 && slices.ContainsFunc(words, programs.IsFlag) {
		return false
	}
	return len(words) <= mostHabitWords && !slices.ContainsFunc(words, isParticular)
}

// isStranger reports whether a command's program is known neither to the table nor to the person's allow rules.
func isStranger(p *rules.Policy, use programs.Use) bool {
	program, _, _ := strings.Cut(use.Name, " ")
	namesIt := func(rule *rules.Rule) bool {
		stem, _ := pattern.Stem(rule.Specifier)
		return !restricts(rule) && rule.Family().IsCommand() && slices.Contains(strings.Fields(stem), program)
	}
	isUnlisted := use.Does&programs.Unknown != 0 && use.Script == "" && programs.Program(program) == nil
	return isUnlisted && !slices.ContainsFunc(p.Rules(), namesIt)
}

// isParticular reports whether a word is more than a name, a flag, the current folder or a local server.
func isParticular(word string) bool {
	if strings.HasPrefix(word, "http://localhost") {
		return strings.Contains(word, "?")
	}
	name := strings.Trim(word, "-./")
	return name != "" && (!programs.IsName(name) || strings.ContainsAny(name, probe.Digits))
}

// setsChangingValue reports whether a command starts with a variable whose value is likely to differ next time.
func setsChangingValue(command string) bool {
	words := probe.WordsOf(command)
	return slices.ContainsFunc(words[:probe.ProgramIndex(words)], func(w shell.Token) bool {
		_, value, _ := strings.Cut(w.Raw, "=")
		return len(value) > 1 && (strings.ContainsAny(value, `"',`) || strings.Trim(value, probe.Digits) == "")
	})
}
