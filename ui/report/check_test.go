package report

import (
	"bufio"
	"slices"
	"testing"

	"gatewalk/rules"
	"gatewalk/settings"
	"gatewalk/ui/demo"
)

func TestABriefCheckShowsWhatAFullOneDoes(t *testing.T) {
	base, err := settings.Load(demo.Host(), settings.Query{})
	if err != nil {
		t.Fatal(err)
	}
	for _, mode := range rules.Modes() {
		for _, text := range []string{"ls", "cargo build | tail", "aws s3 ls", "git push -f", "rm -rf build", "Read(.env)", "Edit(src/cart.ts)", "https://example.com"} {
			call, err := rules.ParseCall(text)
			if err != nil {
				t.Fatal(err)
			}
			shown := func(c *Check) []string {
				return linesOf(func(w *bufio.Writer) {
					c.Text(w, 100)
					c.Markdown(w)
				})
			}
			p := base.InMode(mode)
			if brief, full := shown(NewBriefCheck(p, call)), shown(NewCheck(p, call)); !slices.Equal(brief, full) {
				t.Errorf("%s in %s:\n%q\n%q", text, mode, brief, full)
			}
		}
	}
}
