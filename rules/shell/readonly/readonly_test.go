package readonly

import (
	"slices"
	"strings"
	"testing"
)

// argsOf splits a line at spaces. A word in single quotes is literal, with · for a space in it.
func argsOf(line string) []Arg {
	var args []Arg
	for _, raw := range strings.Fields(line) {
		raw = strings.ReplaceAll(raw, "·", " ")
		text := strings.Trim(raw, "'")
		args = append(args, Arg{Text: text, Raw: raw, Glob: text == raw && strings.Contains(raw, "*")})
	}
	return args
}

func TestCheckSaysWhatStandsInTheWay(t *testing.T) {
	for line, want := range map[string]string{
		"git log --output=x": "git log is read-only, but not with --output=x",
		"git status --porcelain=v1": "git status is read-only, but not with --porcelain=v1; " +
			"it knows only a plain --porcelain",
		"sort -k2": "sort is read-only, but not with -k2; it knows -k only as a word of its own, " +
			"followed by its value",
		"egrep 'a$' x":      "egrep is read-only, but not with the $ in a$, even in quotes",
		"rg x *.go":         "rg is read-only, but not with the unquoted glob *.go, which could expand to a flag",
		"git branch new":    "git branch is read-only, but not with the name new, which would create a branch",
		"git -C src status": "git is never read-only with an option such as -C before its subcommand",
		"python3 -V":        "only the exact command python3 --version is read-only",
		"jq . -r":           "jq is read-only, but not with -r after .",
		"git push":          "",
		"node index.js":     "",
	} {
		if ok, why := Check(argsOf(line)); ok || why != want {
			t.Errorf("%s: got %v, %q; want false, %q", line, ok, why, want)
		}
	}
}

func TestAValueKnownOnlyAtRunTimeCouldBeAFlag(t *testing.T) {
	unknown := Arg{Text: "a …", Raw: `"a $(pwd)"`, Expands: true}
	for line, want := range map[string]bool{"echo": true, "seq": true, "git log": false, "grep x": false, "[ -f": false} {
		if got, _ := Check(append(argsOf(line), unknown)); got != want {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func TestSed(t *testing.T) {
	for _, c := range []struct {
		line         string
		reads, edits bool
	}{
		{"sed -n '1,5p;9p' a", true, true},
		{"sed -E s/a+/b/g", true, true},
		{"sed s/a/b/ a", false, true},
		{"sed -i s/a/b/ a.txt", false, true},
		{"sed -i s/a/b/ a", false, false}, // The name reads as the command a.
		{"sed -i.bak s/a/b/ a", false, false},
		{"sed -n /a/p a", false, false},
		{"sed 's|a|b|'", false, false},
		{"sed 's/a/b/w·out'", false, false},
	} {
		if reads, edits := SedReads(argsOf(c.line)), SedEdits(argsOf(c.line)); reads != c.reads || edits != c.edits {
			t.Errorf("%s: got reads %v, edits %v", c.line, reads, edits)
		}
	}
}

func TestEachRowIsReachedAndListsAFlagOnce(t *testing.T) {
	for _, c := range commands() {
		if found, _ := lookUp(strings.Fields(c.name)); found == nil || found.name != c.name {
			t.Errorf("an earlier row hides %s", c.name)
		}
		flags := slices.Concat(c.switches, c.numbers, c.values)
		slices.Sort(flags)
		if len(slices.Compact(slices.Clone(flags))) != len(flags) ||
			slices.ContainsFunc(flags, func(f string) bool { return !isFlag(f) }) {
			t.Errorf("%s repeats a flag, or lists a word that is none: %q", c.name, flags)
		}
	}
}

func FuzzCheck(f *testing.F) {
	for _, line := range []string{"git log --format=%h -n 5", "sed -n 1p", "jq -r .a", "printf %d 1",
		"ss dport :80", "uniq --a=b", "ps -ef", "lsof -i @a"} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		args := argsOf(line)
		if ok, why := Check(args); ok && why != "" {
			t.Errorf("%q is read-only, yet %s", line, why)
		}
		if SedReads(args) && !SedEdits(args) {
			t.Errorf("%q only reads, yet acceptEdits would not approve it", line)
		}
	})
}

func BenchmarkCheck(b *testing.B) {
	args := argsOf("git log --oneline --graph -n 20 --format=%h -- src")
	for b.Loop() {
		Check(args)
	}
}
