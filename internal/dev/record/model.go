//go:build record && linux

package main

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"gatewalk/internal/dev/scenario"
)

// prompt marks the conversation in which the model makes the scenario's calls, and task that of a
// subagent which makes them instead.
const (
	prompt = "make-the-recorded-calls"
	task   = "make-the-delegated-call"
)

// toolUse is a call by the stand-in model. Without an id, the model says "ok" instead.
type toolUse struct{ id, tool, input string }

func callID(i int) string { return fmt.Sprintf("toolu_%04d", i) }

// serveModel answers the Messages API on the jail's loopback. next is asked what to do whenever the
// client continues a marked conversation.
func serveModel(next func(request gjson.Result) toolUse) *httptest.Server {
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil || r.Method != http.MethodPost || r.URL.Path != "/v1/messages" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		request := gjson.ParseBytes(body)
		var use toolUse
		if messages := request.Get("messages").Raw; request.Get("stream").Bool() &&
			(strings.Contains(messages, prompt) || strings.Contains(messages, task)) {
			use = next(request)
		}
		reply(w, request, use)
	}))
}

func reply(w http.ResponseWriter, request gjson.Result, use toolUse) {
	message := func(content, stop string) string {
		return fmt.Sprintf(`{"id":"msg_%s","type":"message","role":"assistant","model":%s,"content":[%s],`+
			`"stop_reason":%s,"usage":{"input_tokens":1,"output_tokens":1}}`,
			use.id, request.Get("model").Raw, content, stop)
	}
	if !request.Get("stream").Bool() {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, message(`{"type":"text","text":"ok"}`, `"end_turn"`))
		return
	}
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"ok"}`, "end_turn"
	if use.id != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":{}}`, use.id, use.tool)
		delta, stop = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%s}`, gjson.AppendJSONString(nil, use.input)),
			"tool_use"
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range [][2]string{
		{"message_start", `,"message":` + message("", "null")},
		{"content_block_start", `,"index":0,"content_block":` + block},
		{"content_block_delta", `,"index":0,"delta":` + delta},
		{"content_block_stop", `,"index":0`},
		{"message_delta", `,"delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}`},
		{"message_stop", ""},
	} {
		fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", event[0], event[1])
	}
}

// resultIn finds the result of a call in a request.
func resultIn(request gjson.Result, id string) gjson.Result {
	return request.Get(`messages.#.content|@flatten|#(tool_use_id=="` + id + `")`)
}

// announced lists the tools that a request offers the model, sorted.
func announced(request gjson.Result) []string {
	var names []string
	for _, name := range request.Get("tools.#.name").Array() {
		names = append(names, name.Str)
	}
	return slices.Sorted(slices.Values(names))
}

// clientCommand starts the client on a scenario, talking to the stand-in model at url.
func clientCommand(s *scenario.Scenario, url string, args ...string) *exec.Cmd {
	env := map[string]string{
		"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": scenario.APIKey, "TERM": "xterm-256color",
		"HTTP_PROXY": url, "HTTPS_PROXY": url, "NO_PROXY": "127.0.0.1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTO_COMPACT": "1", "ENABLE_TOOL_SEARCH": "false",
		"CLAUDE_CODE_SHELL_PREFIX": scenario.Stubs + "/dry-run",
	}
	maps.Copy(env, s.Environment())
	command := exec.Command(clientPath, slices.Concat(args, s.Args)...)
	command.Dir = s.Dir()
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}
