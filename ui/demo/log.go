package demo

import (
	"fmt"
	"strings"
	"time"

	"gatewalk/internal/history"
	"gatewalk/rules"
)

// calls is an afternoon's session in the demo's shop, oldest first, each call with the
// decision that a transcript would have for it.
var calls = []struct{ call, decision string }{
	{"Read(/home/you/shop/src/cart.ts)", allowed},
	{"go test ./cart/...", approved},
	{"Edit(/home/you/shop/src/cart.ts)", allowed},
	{"go test ./checkout/...", approved},
	{"mcp__github__get_issue", allowed},
	{"mcp__github__list_pull_requests", approved},
	{"https://pkg.go.dev/net/http", allowed},
	{"go test ./cart/... -run Total", approved},
	{"Read(/home/you/shop/.env)", denied + `"projectSettings"`},
	{"npm publish", declined},
	{"mcp__github__list_pull_requests", approved},
	{"go test ./...", approved},
	{"npm run test -- cart", allowed},
	{"git commit -m 'Round the total'", allowed},
	{"git push origin main", approved + `,"ruleSource":"projectSettings"`},
	{"make deploy", approved},
	{"aws s3 ls", denied + `"userSettings"`},
}

const (
	allowed  = `"decision":"accept","source":"config"`
	approved = `"decision":"accept","source":"user_temporary"`
	declined = `"decision":"reject","source":"user_reject"`
	denied   = `"decision":"reject","source":"config","reasonType":"rule","ruleSource":`
)

// Log is a transcript to go with the demo's settings.
func Log() history.Log {
	var text strings.Builder
	for i, entry := range calls {
		call, _ := rules.ParseCall(entry.call) // None is empty or JSON.
		at := time.Date(2026, time.March, 12, 14, 3*i, 0, 0, time.Local).Format(time.RFC3339)
		fmt.Fprintf(&text, `{"type":"assistant","cwd":"/home/you/shop","permissionMode":"default","timestamp":%q,`+
			`"message":{"content":[{"type":"tool_use","id":"%d","name":%q,"input":%s}]}}`+"\n"+
			`{"type":"user","message":{"content":[{"tool_use_id":"%[2]d"}]},"permissionDecision":{%[5]s}}`+"\n",
			at, i, call.Tool, call.JSON(), entry.decision)
	}
	return history.Stream("the demo's transcript", strings.NewReader(text.String()))
}
