package layout

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gatewalk/ui/theme"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestWrapKeepsFlagsRulesAndQuotationsWhole(t *testing.T) {
	for _, want := range [][]string{
		{"Start the client with", "--add-dir"},
		{"Add the deny rule", "Bash(git push *)."},
		{"It would then allow", "`git push`."},
		{"An aside may be split (as", "this is)."},
		{"Too long: `git push origin", "main` is split, and so on", "`ls -l`."},
		{"An open ` or Bash( is only", "text."},
	} {
		if got := Wrap(theme.Plain, strings.Join(want, " "), 26); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestFitGivesExactlyTheWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, width := rapid.StringOf(rapid.SampledFrom([]rune("ab 語é🙂"))).Draw(t, "text"), rapid.IntRange(0, 30).Draw(t, "width")
		if got := Width(Fit(text, width)); got != width {
			t.Fatalf("Fit is %d wide", got)
		}
		if got := Width(TruncateLeft(text, width)); got > width {
			t.Fatalf("TruncateLeft is %d wide", got)
		}
	})
}
