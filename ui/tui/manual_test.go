package tui_test

import (
	"fmt"
	"strings"
	"testing"

	"gatewalk/ui/tui"
	"gatewalk/ui/tui/tuitest"
)

const manualHead = `# Keys

In Explore, every character goes into the call. ` + "`esc` or `↓`" + ` moves to the list, where letters are keys.
` + "`ctrl+g`" + ` shows all of this on screen.

<!-- Made from the key bindings by: go test ./ui/tui -run Manual -update -->
`

func TestManualListsEveryKey(t *testing.T) {
	var page strings.Builder
	page.WriteString(manualHead)
	for _, section := range tui.Sections() {
		fmt.Fprintf(&page, "\n## %s\n", section.Title)
		for _, group := range section.Groups {
			fmt.Fprintf(&page, "\n| %s | |\n| --- | --- |\n", group.Title)
			for _, key := range group.Keys {
				fmt.Fprintf(&page, "| `%s` | %s |\n", strings.Join(key.Names(), "` `"), key.Help)
			}
		}
	}
	tuitest.Golden(t, "../../docs/keys.md", page.String())
}

func TestHelpListsEveryKey(t *testing.T) {
	u := tuitest.Start(t, tuitest.Demo(t)).Resize(200, 200).Press("ctrl+g")
	for _, section := range tui.Sections() {
		for _, group := range section.Groups {
			for _, key := range group.Keys {
				if key.Help == "" {
					t.Errorf("%s: %v has no help", section.Title, key.Names())
				}
				u.Sees(key.Name(), key.Help)
			}
		}
	}
	u.Press("esc").Sees("DENIED")
}
