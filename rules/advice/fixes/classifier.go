package fixes

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"gatewalk/internal/text/secret"
	"gatewalk/rules"
	"gatewalk/rules/gates"
	"gatewalk/rules/shell/programs"
)

// oneHost narrows Bash(ssh *), which auto mode sets aside, to the machine that the call names. The classifier
// then no longer guards that machine, so it is no answer to a harmful command there.
func (q *question) oneHost() []Fix {
	text := q.d.Pieces[q.d.Deciding].Text
	words, there := strings.Fields(text), Does(q.p, rules.Call{Tool: rules.Bash, Argument: programs.Read(text).Remote})
	isSetAside := func(m gates.Match) bool { return m.Status.Hold == rules.SetAside && m.Piece == q.d.Deciding }
	broad := slices.IndexFunc(q.d.Matches, isSetAside)
	if broad < 0 || len(words) < 3 || words[0] != "ssh" || words[1][0] == '-' || there&programs.Severe != 0 {
		return nil
	}
	scope := q.d.Matches[broad].Rule.Source.Scope
	rule := q.p.Draft(rules.AllowRule, rules.RuleText(rules.Bash, words[0]+" "+words[1]+" *"), scope)
	if isManaged(rule) || secret.Holds(rule.Text) {
		return nil
	}
	weight := Weight{Width: Meant}
	user, host, _ := strings.Cut(words[1], "@")
	if there != 0 || user == "root" || (programs.ByName(user)|programs.ByName(host))&programs.Publishes != 0 {
		weight.Width = Area // Not first where the command is in doubt, or the machine sounds like production.
	}
	return []Fix{{
		Weight: weight, Change: rules.Change{Add: []*rules.Rule{rule}}, narrows: true,
		note: "Auto mode honours this rule, so the classifier no longer sees what runs on " + words[1] + ".",
	}}
}

// Steering says what is left to do about a call that the classifier refused although a rule allows it.
func Steering(p *rules.Policy, d *gates.Decision) string {
	q := &question{Chooser: NewChooser(p), d: d}
	q.concern = q.concernOf()
	return cmp.Or(q.steering(), "Leave it to the classifier. "+q.concern.sentence())
}

// steering is a sentence with an entry that tells the classifier of a call. Only a person can complete it.
// There is none for a call that destroys or shows a secret: that is what the classifier is there to stop.
func (q *question) steering() string {
	if q.concern.does&(programs.Destroys|programs.Uncovers) != 0 {
		return ""
	}
	p, entry := q.p, strconv.Quote(q.routine()+" is routine here, because …")
	for _, value := range p.Values(rules.KeyAutoAllow) {
		if value.Source.Scope == rules.User {
			return "To steer the classifier, edit this and add it to autoMode.allow at " + p.Where(value.At) + ": " + entry
		}
	}
	return "To steer the classifier, edit this and paste it into " + p.Place().Short(p.Home(rules.User).File) +
		`: "autoMode": {"allow": ["$defaults", ` + entry + "]}"
}

// routine names what the classifier judges in a call: each command whole, or by its start if it is long.
func (q *question) routine() string {
	const longest, most = 80, 3
	var names []string
	for _, text := range q.commands() {
		use := programs.Read(text)
		if len(text) > longest || strings.Contains(text, "\n") || secret.Holds(text) {
			text = use.Name + " …"
		}
		isIncidental := use.Does == programs.Looks && use.Has(programs.NamesOnly|programs.Filter)
		if !isIncidental && len(names) < most && !slices.Contains(names, text) {
			names = append(names, text)
		}
	}
	return cmp.Or(strings.Join(names, "; "), secret.Excerpt(q.d.Call.String(), 2*longest))
}
