package explore_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"gatewalk/ui/theme"
	"gatewalk/ui/tui/tuitest"
)

// manyRules is a settings file of n rules, in about the mix that grows in real ones.
func manyRules(n int) string {
	programs := strings.Fields("git npm docker kubectl cargo go aws gh make python3 terraform pnpm")
	lists := map[string][]string{}
	for i := range n {
		program := programs[i%len(programs)]
		rule := fmt.Sprintf("Bash(%s task%d *)", program, i)
		switch i % 11 {
		case 0:
			rule = fmt.Sprintf("Read(src/module%d/**)", i)
		case 1:
			rule = fmt.Sprintf("Edit(**/generated%d/*.ts)", i)
		case 2:
			rule = fmt.Sprintf("WebFetch(domain:host%d.example.com)", i)
		case 3:
			rule = fmt.Sprintf("mcp__server%d__tool%d", i%7, i)
		case 4:
			rule = fmt.Sprintf("Bash(%s run job%d --flag=value)", program, i)
		case 5:
			rule = fmt.Sprintf("Bash(%s * --profile p%d)", program, i)
		}
		list := [...]string{"deny", "ask", "allow", "allow", "allow", "allow", "allow"}[i%7]
		lists[list] = append(lists[list], fmt.Sprintf("%q", rule))
	}
	join := func(list string) string { return strings.Join(lists[list], ",\n") }
	return fmt.Sprintf("{\"permissions\": {\"deny\": [\n%s],\n\"ask\": [\n%s],\n\"allow\": [\n%s]}}", join("deny"), join("ask"), join("allow"))
}

// BenchmarkKeystroke times a key press up to the finished frame, in colour, with all six modes,
// the near misses and the fixes.
func BenchmarkKeystroke(b *testing.B) {
	theme.Use(theme.Look{Colors: colorprofile.ANSI256})
	defer theme.Use(theme.Detect())
	var keys []string
	for _, call := range []string{
		"git status && npm task73 --watch | tee out.log", "aws task42 now", "docker compose up -d", "kubectl get pods --profile p27",
		"Read(src/module22/index.ts)", "Edit(lib/generated1/api.ts)", "https://host2.example.com/docs", "mcp__server3__tool3",
	} {
		keys = append(append(keys, strings.Split(call, "")...), "ctrl+u")
	}
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n, " rules"), func(b *testing.B) {
			u := withSettings(b, manyRules(n)).Resize(120, 40)
			var times []time.Duration
			b.ReportAllocs()
			for b.Loop() {
				key := tuitest.Key(keys[len(times)%len(keys)])
				start := time.Now()
				u.Send(key)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "p50-ms")
			b.ReportMetric(times[len(times)*99/100].Seconds()*1000, "p99-ms")
		})
	}
}

// BenchmarkKeystrokeInHereDocument types at the end of a pasted script of 7 kB.
func BenchmarkKeystrokeInHereDocument(b *testing.B) {
	theme.Use(theme.Look{Colors: colorprofile.ANSI256})
	defer theme.Use(theme.Detect())
	body := strings.Repeat("    total = sum(item.price for item in cart)  # Round it later.\n", 110)
	for _, script := range []struct{ name, start, end string }{
		{"file", "cat > cart.py <<'EOF'\n", "\nEOF"},
		{"program", "python3 - <<EOF\n", "\nEOF"},
		{"message", "git commit -m \"$(cat <<'EOF'\n", "\nEOF\n)\""},
		{"unfinished", "cat > cart.py <<'EOF'\n", ""},
	} {
		b.Run(script.name, func(b *testing.B) {
			u := withSettings(b, manyRules(100)).Resize(120, 40).Paste(script.start + body + script.end)
			u.Press(slices.Repeat([]string{"left"}, len(script.end))...)
			keys := []string{"a", "b", "backspace", "backspace"}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				u.Press(keys[i%len(keys)])
			}
		})
	}
}
