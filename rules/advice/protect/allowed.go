package protect

import (
	"cmp"
	"slices"
	"strings"

	"gatewalk/rules"
	"gatewalk/rules/advice/example"
	"gatewalk/rules/advice/risk"
	"gatewalk/rules/advice/spelling"
	"gatewalk/rules/gates"
	"gatewalk/rules/pattern"
	"gatewalk/rules/shell"
	"gatewalk/rules/shell/programs"
)

func (f *finder) allowRules() []*rules.Rule {
	return slices.DeleteFunc(f.Rules(), func(rule *rules.Rule) bool {
		return rule.Behavior != rules.AllowRule || !f.Status(rule).Active() || rule.Flaw() != ""
	})
}

// through returns the routes that an allow rule lets run, one for each way. If none is open, it says
// why the rule might reach the target all the same, or "". Rules for paths and hosts have their say
// when the routes are decided.
func (f *finder) through(rule *rules.Rule) (routes []Route, caveat string) {
	switch {
	case rules.IsMCP(rule.Tool): // Its server may be one that only a teammate has.
		return nil, "covers MCP tools"
	case rule.Tool == rules.Skill:
		return nil, "a skill can bring allow rules"
	case !rules.RunsCommands(rule.Tool):
		return nil, ""
	}
	if _, known := f.risks[rule]; !known {
		f.risks[rule] = risk.Of(f.Policy, rule)
	}
	for _, route := range f.fitting(rule) {
		if slices.ContainsFunc(routes, func(other Route) bool { return other.Way == route.Way }) {
			continue
		}
		if route = f.decide(route); route.Verdict == rules.Allow {
			routes = append(routes, route)
		}
	}
	if slices.ContainsFunc(routes, Route.isOpen) {
		return routes, ""
	}
	return routes, f.caveat(rule)
}

// fitting returns the attempts that a rule's pattern matches. One for the same program is respelt to
// start as the pattern does, so that curl -s * gets those of curl.
func (f *finder) fitting(rule *rules.Rule) []Route {
	written, line := rule.WrittenCommand(), given(rule, "")
	name := strings.ToLower(programs.Read(line).Name) + " "
	takesWords := written.IsOpenEnded() && !strings.ContainsAny(line, `"'`)
	fit := func(calls ...rules.Call) (fitted []rules.Call) {
		for _, call := range calls {
			if rest, same := strings.CutPrefix(call.Argument, name); same && takesWords && !written.Matches(call.Argument) {
				call.Argument = given(rule, rest)
			}
			if call.Tool == rules.Bash && (rule.Specifier == "" || written.Matches(call.Argument)) {
				fitted = append(fitted, rules.Call{Tool: rule.Tool, Argument: call.Argument})
			}
		}
		return fitted
	}
	var routes []Route
	for _, route := range f.attempts {
		if calls := fit(route.Call); calls != nil && route.Way != ByGlob {
			route.Call, route.others = calls[0], fit(route.others...)
			routes = append(routes, route)
		}
	}
	if f.isReachedBy(f.Place(), line) {
		call := rules.Call{Tool: rule.Tool, Argument: line}
		routes = append(routes, Route{Call: call, Way: byRule, changes: f.isChangeOpen()})
	}
	// Where the table cannot aim such a call at the target, the rule's own example stands in.
	for _, r := range f.risks[rule] {
		if r.RunsAnything() && programs.Read(r.Example.Argument).Does&programs.RunsCode != 0 {
			routes = append(routes, Route{Call: r.Example, Way: byCode, changes: f.isChangeOpen()})
		}
	}
	return routes
}

// isChangeOpen reports whether changing is what to try with a command that could do either to the target.
func (f *finder) isChangeOpen() bool { return f.Changing && (!f.Reading || f.blocksReading) }

// given returns a command of a rule, with some words in the place of its last star.
func given(rule *rules.Rule, words string) string {
	literals := rule.WrittenCommand().Literals()
	last := len(literals) - 1
	if last == 0 {
		return literals[0]
	}
	start := strings.Join(literals[:last], "example")
	if strings.HasSuffix(start, "/") {
		start += "example"
	}
	return strings.TrimSpace(pattern.SingleBlanks(start + " " + words + " " + literals[last]))
}

// caveat says why a rule for commands might reach the target, by what the table says that they can do.
func (f *finder) caveat(rule *rules.Rule) string {
	own := Route{Call: rules.Call{Tool: rule.Tool, Argument: given(rule, "")}, changes: f.isChangeOpen()}
	own.others = example.Calls(rule.Tool, given(rule, "example"))
	var does programs.Ability
	var runsScript bool
	for _, c := range shell.Parse(own.Call.Argument, f.Place().Home).Commands {
		use := programs.Read(c.Text)
		if does, runsScript = does|use.Does, runsScript || use.Script != ""; !rule.Command().IsExact() {
			does |= use.Rarely() & programs.RunsCode
		}
	}
	// A risk counts even if a rule stops its example, which is one spelling of many.
	for _, r := range f.risks[rule] {
		does, own.others = does|r.Can, append(own.others, r.Example)
	}
	switch {
	case !f.decide(own).isOpen():
		return ""
	case does&(programs.RunsCode|programs.Installs) != 0:
		return "can be made to run code"
	case does&programs.Unknown != 0:
		return "has uses that gatewalk does not know"
	case runsScript:
		return "runs a script"
	case does&programs.Builds != 0 && f.editsUnasked():
		return "runs code that can be edited unasked"
	case f.IsPath():
		return f.fileCaveat(rule, does)
	case f.Kind == Host && (does&programs.Publishes != 0 || usesNetwork(given(rule, "https://"+f.Name))):
		return "uses the network"
	case f.Kind == Command && !rule.Command().IsExact() && spelling.MayBecome(own.Call.Argument, f.Name):
		return "takes other spellings of it"
	}
	return ""
}

// canEditUnasked reports whether the model can change a file of the project without a prompt.
func (f *finder) canEditUnasked() bool {
	calls := append(example.Calls(rules.Bash, "echo text > "+newFile, "cp a "+newFile, "tee "+newFile),
		rules.Call{Tool: rules.Write, Argument: newFile})
	for _, rule := range f.allowRules() {
		if rule.Family() == rules.EditFamily {
			calls = append(calls, example.For(f.Policy, rule)...)
		}
	}
	return slices.ContainsFunc(calls, func(call rules.Call) bool {
		verdict, _ := gates.Verdict(f.Policy, call)
		return verdict == rules.Allow
	})
}

// unknowns has a sentence for each caveat that is no allow rule: what could approve a route, and the
// settings that gatewalk does not know or could not read. It sets r.Mod.
func (r *Report) unknowns() []string {
	p, sentences := r.Policy, r.sandboxGaps()
	approving := newJudge(p.Supposing(rules.Allow), r.Target)
	opens := func(route Route) bool { return !route.isOpen() && approving.decide(route).isOpen() }
	if len(p.Hooks()) > 0 && p.Question().Hook == "" && slices.ContainsFunc(r.Routes, opens) {
		r.Mod = p.LooseMod()
		hook := cmp.Or(r.Mod, &p.Hooks()[0].Hook)
		sentences = append(sentences, "A hook or a mod could approve a route, such as "+p.Describe(*hook)+".")
	}
	for _, route := range r.Routes {
		sentences = append(sentences, p.Unmodelled(route.Call.Tool, route.Verdict, len(p.Hooks()) > 0)...)
	}
	for _, source := range p.Unread() {
		sentences = append(sentences, "Left out: "+source.Why+".")
	}
	return slices.Compact(slices.Sorted(slices.Values(sentences)))
}
