package gates_test

import (
	"strings"
	"testing"

	"gatewalk/rules"
	"gatewalk/rules/gates"
)

// The verdicts are checked against the recorded client. These are the sentences.
func TestABashReasonNamesItsCause(t *testing.T) {
	p := policyOf("user allow Bash(aws:*)", "user allow Bash(git *)", "user allow Bash(cp *)", "user allow Bash(wc *)",
		"user deny Bash(rm *)", "user deny Read(.env)")
	for text, want := range map[string]string{
		"AWS_PROFILE=dev aws s3 ls":    "Bash(aws:*) does not match past the leading AWS_PROFILE=",
		"sudo aws s3 ls":               "does not match past `sudo`",
		"sudo /bin/rm x":               "Bash(rm *) matches `rm x`",
		"wc -l part{1,2}.diff":         "`part{1,2}.diff` has braces",
		"cd lib && git show":           "runs git and changes to another folder",
		"cd lib && wc -l a":            "cannot rule out a deny rule such as Read(.env)",
		"wc -l src/../.env":            "It reads .env, which the deny rule Read(.env) matches",
		"wc /etc/hosts":                "/etc/hosts is outside the working directories",
		"git log > log.txt":            "writes log.txt by redirection",
		"cp -r a b":                    "a flag such as `-r`",
		"git log &":                    "background",
		"(git log)":                    "parentheses",
		"wc \"n: $(git log | wc -l)\"": "a `|` inside a substitution",
		"rmdir ~":                      "covers your home folder",
	} {
		if d := decide(t, p, text); !strings.Contains(d.Reason, want) {
			t.Errorf("%s: %q does not say %q", text, d.Reason, want)
		}
	}
}

func TestSedsFileNameIsBlamedOnlyWhereAnotherWouldRun(t *testing.T) {
	for mode, blamed := range map[rules.Mode]bool{rules.Manual: false, rules.AcceptEdits: true} {
		d := decide(t, policyIn(mode, "user allow Edit(src/**)"), "sed -i s/a/b/ src/App.vue")
		if strings.Contains(d.Reason, "file name") != blamed {
			t.Errorf("in %s the reason is %q", mode, d.Reason)
		}
	}
	d := decide(t, policyIn(rules.AcceptEdits), "sed -n -i s/a/b/ src/App.vue")
	if strings.Contains(d.Reason, "file name") {
		t.Errorf("-n prompts with any file, but the reason is %q", d.Reason)
	}
}

func TestAnAllowRuleStaysInViewWhenTheLineIsTooComplex(t *testing.T) {
	d := decide(t, policyOf("user allow Bash(npm test *)"), "ls && npm test $FILE")
	if d.Cause != gates.TooComplex || len(d.Matches) != 1 || d.Standing(d.Matches[0]) != "not enough" {
		t.Errorf("cause %s, matches %v", d.Cause, d.Matches)
	}
}

func TestACauseIsMarkedWhereItStands(t *testing.T) {
	p := policyOf("user allow Bash(git *)", "user allow Bash(make *)", "user deny Bash(rm *)", "user deny Read(.env)").
		With(rules.Change{Set: []rules.Value{policyOf().DraftValue(rules.KeyPowerShell, "1", rules.User)}})
	for _, c := range []struct {
		call  string
		check gates.Objection
		marks string
	}{
		{"cd lib && make | tail && git add -A", gates.GitAfterCd, "cd lib|git"},
		{"cd " + project + " && make && npm test 2>&1;", "", "npm test 2>&1"},
		{"make; cat a.env .env", "", ".env"},
		{"make > out.log", gates.Redirection, "out.log"},
		{"make && wc -l /etc/hosts", "", "/etc/hosts"},
		{`make -C "src/$TARGET" all`, gates.UnclearSyntax, "$TARGET"},
		{"git commit -m 'Title\n  # Notes\nBody'", gates.RiskyArguments, "# Notes"},
		{"make && make -f /proc/1/environ", gates.RiskyArguments, "/proc/1/environ"},
		{"make && eval ls", gates.RiskyArguments, "eval ls"},
		{"make $(nproc)", gates.UnclearSyntax, "$(nproc)"},
		{"make && (git log)", gates.Parentheses, "(git log)"},
		{"for f in $LIST; do rm a; done", "", "rm a"},
		{"cat <<EOF\n$A\nEOF", gates.UnclearSyntax, "<<EOF"},
		{"PowerShell( Get-Date; npm test )", "", "npm test"},
		{"Read(.env)", "", ".env"},
	} {
		d := decide(t, p, c.call)
		piece := d.Pieces[d.Deciding]
		var marks []string
		for _, at := range piece.Marks {
			marks = append(marks, d.Call.Argument[at.Start:at.End])
		}
		if got := strings.Join(marks, "|"); got != c.marks || piece.Objection != c.check {
			t.Errorf("%s: got %q at %q, want %q at %q", c.call, piece.Objection, got, c.check, c.marks)
		}
	}
}

func TestEveryGitAfterACdStops(t *testing.T) {
	for _, piece := range decide(t, policyOf(), "cd lib && git add -u && git status").Pieces[1:] {
		if piece.Verdict != rules.Ask || piece.Objection != gates.GitAfterCd {
			t.Errorf("%s: %s, %q", piece.Text, piece.Verdict, piece.Objection)
		}
	}
}

func BenchmarkBash(b *testing.B) {
	p := policyOf("user allow Bash(npm test *)", "user deny Bash(rm *)", "user deny Read(.env)")
	for name, text := range map[string]string{
		"simple":   "npm test -- --watch",
		"pipeline": "cd src && grep -rn TODO . 2>/dev/null | sort | head -20",
		"long":     strings.Repeat("cat a b c; ", 900),
		"deep":     strings.Repeat(`echo "ab$(`, 64) + strings.Repeat(`)"`, 64),
		"wrapped":  strings.Repeat("sudo nice ", 990) + "ls",
		"piped":    strings.Repeat("a=1|", 2400) + "ls",
		"copied":   "a=$(x);" + strings.Repeat("a=$a;", 500) + strings.Repeat("rm $a;", 900),
		"grouped":  "(" + strings.Repeat("a=b;rm $a;", 900) + ")",
		"huge":     strings.Repeat("sudo 'a' b; ", 1<<20),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				gates.Decide(p, rules.Call{Tool: "Bash", Argument: text})
			}
		})
	}
}
