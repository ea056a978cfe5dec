package gates_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
	"gatewalk/rules/gates"
)

const project = "/home/me/shop"

// policyOf makes a Manual-mode policy from lines such as "user deny Bash(aws *)".
func policyOf(lines ...string) *rules.Policy { return policyIn(rules.Manual, lines...) }

func policyIn(mode rules.Mode, lines ...string) *rules.Policy {
	setup := rules.Setup{
		Place:    rules.Place{Home: "/home/me", ConfigDir: "/home/me/.claude", Dir: project, Trusted: true},
		Question: rules.Question{DefaultMode: mode, Servers: []string{"db"}},
	}
	for _, scope := range rules.Scopes() {
		source := &rules.Source{
			Scope: scope, Kind: rules.SettingsSource, State: rules.Loaded, File: "/" + string(scope) + ".json",
		}
		for i, line := range lines {
			if words := strings.SplitN(line, " ", 3); words[0] == string(scope) {
				source.AddRule(rules.Behavior(words[1]), words[2], rules.Position{File: source.File, Line: i + 1})
			}
		}
		setup.Sources = append(setup.Sources, source)
	}
	return rules.Merge(setup)
}

func decide(t rapid.TB, p *rules.Policy, text string) gates.Decision {
	t.Helper()
	call, err := rules.ParseCall(text)
	if err != nil {
		t.Fatal(err)
	}
	return gates.Decide(p, call)
}

func TestABroadDenyBeatsANarrowAllow(t *testing.T) {
	d := decide(t, policyOf("project allow Bash(aws s3 ls)", "user deny Bash(aws *)"), "aws s3 ls")
	if d.Verdict != rules.Deny || d.Rule.At != (rules.Position{File: "/user.json", Line: 2}) {
		t.Fatalf("got %s by %+v", d.Verdict, d.Rule)
	}
	var standings []string
	for _, m := range d.Matches {
		standings = append(standings, m.Rule.Text+" "+d.Standing(m))
	}
	if want := []string{"Bash(aws *) wins", "Bash(aws s3 ls) deny wins"}; !slices.Equal(standings, want) {
		t.Errorf("got %q, want %q", standings, want)
	}
}

func TestAnAskRuleStaysTheWinnerWhenNobodyCanAnswer(t *testing.T) {
	d := decide(t, policyOf("user ask WebSearch").InMode(rules.DontAsk), "WebSearch(go)")
	var steps []string
	for _, step := range d.Trace {
		steps = append(steps, string(step.Gate)+":"+string(step.Verdict))
	}
	if want := []string{"deny:", "ask:ask", "mode:deny"}; !slices.Equal(steps, want) || d.Rule == nil ||
		d.Finish != gates.DontAskDenies {
		t.Errorf("got steps %q, rule %v, finish %q", steps, d.Rule, d.Finish)
	}
}

func TestWildcardsShowWhatEachStarConsumed(t *testing.T) {
	for _, c := range []struct{ rule, call, want string }{
		{"Bash(git * main)", "git push origin main", "push origin"},
		{"Read(src/*.go)", "Read(src/Main.go)", "Main"},
		{"Read(secrets/**)", "Read(secrets/a/key)", "a/key"},
		{"WebFetch(domain:*.example.com)", "https://a.b.example.com/x", "a.b"},
		{"mcp__db__get_*", "mcp__db__get_rows", "rows"},
	} {
		m := decide(t, policyOf("user ask "+c.rule), c.call).Matches[0]
		var got []string
		for _, span := range m.Wildcards() {
			got = append(got, m.Subject[span.Start:span.End])
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.rule, c.call, got, c.want)
		}
	}
}

func TestAnAssumptionStandsOnlyWhereItMatters(t *testing.T) {
	p := policyOf("user deny Bash(rm *)").Asking(rules.Question{})
	for call, want := range map[string]int{"make": 1, "Read(a)": 0, "rm a": 0} {
		if got := decide(t, p, call).Assumptions; len(got) != want {
			t.Errorf("%s: got %q, want %d assumptions", call, got, want)
		}
	}
}

var (
	anyRule = rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"user", "project", "managed"}).Draw(t, "scope") + " " +
			string(rapid.SampledFrom(rules.Behaviors()).Draw(t, "behavior")) + " " +
			rapid.StringMatching(`Bash(\((git|git push|make|\*)( \*|:\*|\*| \* a)?\))?|(Read|Edit)\((\./|/|~/shop/|//)?((a|b|\*|\*\*|\*\.go)/){0,2}(a|b\.go|\*|\*\*|\*\.go|\?)\)|WebFetch\(domain:(\*\.|\*)?a\.(com|\*)\)|mcp__db(__\*|__get)?`).Draw(t, "rule")
	})
	anyCall = rapid.StringMatching(`(git|git push|make)( a)?( && (ls|make a))?|(Read|Write)\(((a|b)/){0,2}(a|b\.go)\)|https://(b\.)?a\.com|mcp__db__get`)
)

// A policy indexes its rules, while a draft is tried against everything, so the two check each other.
func TestIndexedAndDraftedRulesDecideAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines, call := rapid.SliceOfN(anyRule, 1, 8).Draw(t, "rules"), anyCall.Draw(t, "call")
		merged, empty := policyOf(lines...), policyOf()
		var drafts []*rules.Rule
		for _, rule := range merged.Rules() {
			drafts = append(drafts, empty.Draft(rule.Behavior, rule.Text, rule.Source.Scope))
		}
		a, b := decide(t, merged, call), decide(t, empty.With(rules.Change{Add: drafts}), call)
		if a.Verdict != b.Verdict || len(a.Matches) != len(b.Matches) {
			t.Fatalf("merged: %s with %d matches; drafted: %s with %d", a.Verdict, len(a.Matches), b.Verdict, len(b.Matches))
		}
		off := decide(t, merged.With(rules.Change{Off: merged.Rules()}), call)
		if want := decide(t, empty, call); off.Verdict != want.Verdict {
			t.Fatalf("with every rule off: %s; with none: %s", off.Verdict, want.Verdict)
		}
	})
}

func TestNoAllowRuleLiftsADenyRule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := policyOf(rapid.SliceOfN(anyRule, 1, 8).Draw(t, "rules")...).InMode(rapid.SampledFrom(rules.Modes()).Draw(t,
			"mode"))
		d := decide(t, p, anyCall.Draw(t, "call"))
		checkTrace(t, p, d)
		if d.Rule == nil || d.Rule.Behavior != rules.DenyRule {
			return
		}
		allowed := p.With(rules.Change{Add: []*rules.Rule{p.Draft(rules.AllowRule, d.Call.Tool, rules.Managed)}})
		if verdict, _ := gates.Verdict(allowed, d.Call); verdict != d.Verdict {
			t.Fatalf("%s became %s", d.Verdict, verdict)
		}
	})
}

func checkTrace(t rapid.TB, p *rules.Policy, d gates.Decision) {
	t.Helper()
	if wrong := scenario.TraceErrors(p, &d); wrong != nil {
		t.Fatal(wrong)
	}
	for _, m := range d.Matches {
		for _, span := range m.Wildcards() {
			if span.Start > span.End || span.End > len(m.Subject) || m.Piece >= len(d.Pieces) {
				t.Fatalf("%s consumed %v of %q", m.Rule.Text, span, m.Subject)
			}
		}
	}
}

func FuzzDecide(f *testing.F) {
	f.Add("Bash(git * main)", "git push origin main | head")
	f.Add("Read(**/[a-c]*.env)", "Read(a/b.env)")
	f.Add("Edit(!~//**/)", `{"tool_name":"Write","tool_input":{"file_path":"/"}}`)
	f.Add("WebFetch(domain:*.bücher.de)", "https://[::1]:80/%")
	f.Add(`mcp__db__get(a:\))`, `mcp__db__get({"a":")"})`)
	f.Fuzz(func(t *testing.T, rule, text string) {
		call, err := rules.ParseCall(text)
		if err != nil {
			return
		}
		for _, behavior := range rules.Behaviors() {
			p := policyOf("user " + string(behavior) + " " + rule)
			checkTrace(t, p, gates.Decide(p, call))
		}
	})
}

func BenchmarkDecide(b *testing.B) {
	for _, size := range []int{300, 10_000} {
		lines := make([]string, size)
		for i := range lines {
			lines[i] = fmt.Sprintf([]string{"user allow Bash(npm run task%d *)", "project deny Read(dir%d/**)",
				"local ask WebFetch(domain:h%d.com)"}[i%3], i)
		}
		p := policyOf(lines...)
		for _, text := range []string{"git status && npm run task3 -- -v", "Read(dir4/a/b.go)", "https://h5.com/"} {
			call, _ := rules.ParseCall(text)
			b.Run(fmt.Sprint(size, "/", call.Tool), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					gates.Decide(p, call)
				}
			})
		}
	}
}

// BenchmarkManyStars shows that the time grows with the subject's length, not with the stars.
func BenchmarkManyStars(b *testing.B) {
	p := policyOf("user deny Bash("+strings.Repeat("*a", 200)+"b*)", "user deny Read("+strings.Repeat("**/*a*a/", 50)+"b)")
	for _, call := range []rules.Call{{Tool: "Bash", Argument: strings.Repeat("a", 5000)},
		{Tool: "Read", Argument: strings.Repeat("aaa/", 500)}} {
		b.Run(call.Tool, func(b *testing.B) {
			for b.Loop() {
				gates.Decide(p, call)
			}
		})
	}
}

func TestARuleForTheWholeToolBearsOnEveryPiece(t *testing.T) {
	setup := policyOf("project allow Bash").Setup()
	setup.Place.Trusted = false
	for _, source := range setup.Sources {
		source.NeedsTrust = source.Scope == rules.Project
	}
	d := decide(t, rules.Merge(setup), "make && npm test")
	const held = "Bash would match, but this folder is not trusted."
	for _, step := range d.Trace {
		if step.Gate == gates.AllowGate && step.Text != held {
			t.Errorf("piece %d: %q", step.Piece, step.Text)
		}
	}
	if !strings.Contains(d.Reason, "not trusted") {
		t.Errorf("the reason omits trust: %q", d.Reason)
	}
}
