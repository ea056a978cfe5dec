package story

import (
	"fmt"
	"strings"
	"time"

	"gatewalk/rules"
	"gatewalk/settings/history"
)

// demoCalls is an afternoon's session in the demo's shop, oldest first, each call with the
// decision that a transcript would have for it.
var demoCalls = []struct{ call, decision string }{
	{"Read(/home/you/shop/src/cart.ts)", demoAllowed},
	{"go test ./cart/...", demoApproved},
	{"Edit(/home/you/shop/src/cart.ts)", demoAllowed},
	{"go test ./checkout/...", demoApproved},
	{"mcp__github__get_issue", demoAllowed},
	{"mcp__github__list_pull_requests", demoApproved},
	{"https://pkg.go.dev/net/http", demoAllowed},
	{"go test ./cart/... -run Total", demoApproved},
	{"Read(/home/you/shop/.env)", demoDenied + `"projectSettings"`},
	{"npm publish", demoDeclined},
	{"mcp__github__list_pull_requests", demoApproved},
	{"go test ./...", demoApproved},
	{"npm run test -- cart", demoAllowed},
	{"git commit -m 'Round the total'", demoAllowed},
	{"git push origin main", demoApproved + `,"ruleSource":"projectSettings"`},
	{"make deploy", demoApproved},
	{"aws s3 ls", demoDenied + `"userSettings"`},
}

const (
	demoAllowed  = `"decision":"accept","source":"config"`
	demoApproved = `"decision":"accept","source":"user_temporary"`
	demoDeclined = `"decision":"reject","source":"user_reject"`
	demoDenied   = `"decision":"reject","source":"config","reasonType":"rule","ruleSource":`
)

// DemoLog is a transcript to go with the demo's settings.
func DemoLog() history.Log {
	var text strings.Builder
	for i, entry := range demoCalls {
		call, _ := rules.ParseCall(entry.call) // None is empty or JSON.
		at := time.Date(2026, time.March, 12, 14, 3*i, 0, 0, time.Local).Format(time.RFC3339)
		fmt.Fprintf(&text, `{"type":"assistant","cwd":"/home/you/shop","permissionMode":"default","timestamp":%q,`+
			`"message":{"content":[{"type":"tool_use","id":"%d","name":%q,"input":%s}]}}`+"\n"+
			`{"type":"user","message":{"content":[{"tool_use_id":"%[2]d"}]},"permissionDecision":{%[5]s}}`+"\n",
			at, i, call.Tool, call.JSON(), entry.decision)
	}
	return history.Stream("the demo's transcript", strings.NewReader(text.String()))
}
