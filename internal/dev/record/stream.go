//go:build record && linux

package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"gatewalk/internal/dev/scenario"
	"gatewalk/rules"
)

const patience = 40 * time.Second

// stream is a client that is driven through stream-json.
type stream struct {
	scenario *scenario.Scenario
	in       io.Writer
	out      *bufio.Reader
	watchdog *time.Timer
	pending  chan toolUse  // The call that the model is to make next.
	offered  chan []string // The tools that it was offered when it did.
	launch   chan toolUse  // The call that starts a subagent to make the pending one.
}

// observeStream fills in a scenario's answers, playing the SDK host unless the scenario has -p.
func observeStream(s *scenario.Scenario) error {
	c := &stream{
		scenario: s, pending: make(chan toolUse, 1), offered: make(chan []string, 1), launch: make(chan toolUse, 1),
	}
	model := serveModel(c.nextUse)
	defer model.Close()
	args := strings.Fields("--input-format stream-json --output-format stream-json --verbose")
	if s.Hosted() {
		args = append(args, "-p", "--permission-prompt-tool", "stdio")
	}
	client := clientCommand(s, model.URL, args...)
	in, inErr := client.StdinPipe()
	out, outErr := client.StdoutPipe()
	if err := errors.Join(inErr, outErr, client.Start()); err != nil {
		return err
	}
	c.in, c.out = in, bufio.NewReader(out)
	c.watchdog = time.AfterFunc(patience, func() { _ = client.Process.Kill() })
	err := c.converse()
	in.Close() // A clean exit flushes the transcript.
	_, _ = io.Copy(io.Discard, out)
	_ = client.Wait() // Its exit code says nothing about permissions.
	return errors.Join(err, noteReasons(s))
}

func (c *stream) nextUse(request gjson.Result) toolUse {
	next := c.pending
	if c.scenario.Agent != "" && strings.Contains(request.Get("messages").Raw, prompt) {
		next = c.launch
	}
	select {
	case use := <-next:
		if next == c.pending {
			c.offered <- announced(request)
		}
		return use
	default:
		return toolUse{}
	}
}

func (c *stream) converse() error {
	s := c.scenario
	if _, err := c.control("initialize"); err != nil {
		return err
	}
	state, err := c.control("list_permission_rules")
	s.Rules = [][3]string{}
	for _, rule := range state.Get("state.rules").Array() {
		if held := rule.Get("notInEffect"); held.Type == gjson.Null || held.Type == gjson.False {
			s.Rules = append(s.Rules, [3]string{rule.Get("behavior").Str, rule.Get("source").Str, rule.Get("rule").Str})
		}
	}
	for i := 0; err == nil && i < len(s.Calls); i++ {
		undo := undoWrite(s, s.Calls[i])
		err = c.observe(&s.Calls[i], callID(i))
		undo()
	}
	return err
}

// until sends a line, and hands each event to done until that returns true.
func (c *stream) until(line string, done func(event gjson.Result) bool) error {
	fmt.Fprintln(c.in, line)
	for {
		c.watchdog.Reset(patience)
		text, err := c.out.ReadString('\n')
		if err != nil || done(gjson.Parse(text)) {
			return err
		}
	}
}

func (c *stream) control(subtype string) (gjson.Result, error) {
	var response gjson.Result
	err := c.until(fmt.Sprintf(`{"type":"control_request","request_id":%q,"request":{"subtype":%[1]q}}`, subtype),
		func(event gjson.Result) bool {
			response = event.Get("response.response")
			return event.Get("type").Str == "control_response"
		})
	return response, err
}

// observe makes one call in a turn of its own. It answers every prompt with no.
func (c *stream) observe(call *scenario.Call, id string) error {
	s := c.scenario
	c.pending <- toolUse{id, call.Tool, string(call.Input)}
	if s.Agent != "" {
		c.launch <- toolUse{"launch_" + id, "Agent",
			fmt.Sprintf(`{"subagent_type":%q,"description":"d","prompt":%q,"run_in_background":false}`, s.Agent, task)}
	}
	var asked, denied, result gjson.Result
	listed, byID := false, `#(tool_use_id=="`+id+`")`
	err := c.until(`{"type":"user","message":{"role":"user","content":"`+prompt+`"}}`, func(event gjson.Result) bool {
		switch kind := event.Get("type").Str + "/" + event.Get("subtype").Str; {
		case kind == "control_request/":
			if event.Get("request.tool_use_id").Str == id {
				asked = event.Get("request")
			}
			fmt.Fprintf(c.in, `{"type":"control_response","response":{"subtype":"success","request_id":%s,`+
				`"response":{"behavior":"deny","message":"no"}}}`+"\n", event.Get("request_id").Raw)
		case kind == "system/init" && s.Mode == "":
			s.Mode, s.Client = rules.Mode(event.Get("permissionMode").Str), event.Get("claude_code_version").Str
		case kind == "system/permission_denied" && event.Get("tool_use_id").Str == id:
			denied = event
		case kind == "user/" && !result.Exists():
			result = event.Get("message.content." + byID)
		case strings.HasPrefix(kind, "result/"):
			listed = event.Get("permission_denials." + byID).Exists()
			return result.Exists() || event.Get(`permission_denials.#(tool_use_id=="launch_`+id+`")`).Exists()
		}
		return false
	})
	if err != nil {
		return err
	}
	if len(c.pending) > 0 {
		return errors.New("the subagent did not start")
	}
	offered := <-c.offered
	s.Tools = cmp.Or(s.Tools, strings.Join(offered, " "))
	switch by := denied.Get("decision_reason_type").Str; {
	case !slices.Contains(offered, call.Tool):
		call.Verdict = rules.Hidden
	case asked.Get("matched_ask_rule").Exists():
		call.Verdict, call.By = rules.Ask, "rule"
	case asked.Exists():
		call.Verdict, call.By = rules.Ask, asked.Get("decision_reason_type").Str
	case by == "classifier": // The stand-in has no classifier, so reaching it shows as a denial.
		call.Verdict = rules.Classifier
	case denied.Exists() || listed:
		call.Verdict, call.By = rules.Deny, by
	default:
		call.Verdict = verdictInWords(*call, result, s.Agent != "")
	}
	return nil
}

// noteReasons copies from the transcript whose rule decided each call, and the client's reason.
func noteReasons(s *scenario.Scenario) error {
	logs := "/projects/*/*.jsonl"
	if s.Agent != "" {
		logs = "/projects/*/*/subagents/*.jsonl"
	}
	files, err := filepath.Glob(cmp.Or(s.Env["CLAUDE_CONFIG_DIR"], scenario.Home+"/.claude") + logs)
	for _, file := range files {
		data, readErr := os.ReadFile(file)
		err = errors.Join(err, readErr)
		gjson.ForEachLine(string(data), func(entry gjson.Result) bool {
			var i int
			_, scanErr := fmt.Sscanf(entry.Get("message.content.0.tool_use_id").Str, "toolu_%d", &i)
			if decision := entry.Get("permissionDecision"); scanErr == nil && decision.Exists() && i < len(s.Calls) {
				s.Calls[i].Scope, s.Calls[i].Code = decision.Get("ruleSource").Str, decision.Get("reasonCode").Str
			}
			return true
		})
	}
	return err
}
