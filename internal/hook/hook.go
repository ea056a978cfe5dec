// Package hook finds what was held up in a batch of calls that the client has just finished.
package hook

import (
	"cmp"
	"time"

	"github.com/tidwall/gjson"

	"gatewalk/internal/history"
	"gatewalk/internal/history/replay"
	"gatewalk/internal/running"
	"gatewalk/rules"
	"gatewalk/settings"
)

// The hook looks at no longer command or path, in bytes, and at no more calls of a batch.
const (
	longestArgument = 100 << 10
	mostCalls       = 20
)

// Batch is what the client passes to a PostToolBatch hook.
type Batch struct {
	// Suspects are the calls whose result reads like a refusal or a block. Most batches have none.
	Suspects []history.Record
	Folder   string // Where the shell is now, as the system spells it.
	Model    string
	Agent    string // The one that the session runs as.
}

// Parse reads the hook's input, and nothing else. That of another event has no suspects, nor has one in a
// mode that gatewalk does not know.
func Parse(text string, entry history.Entry) (b Batch) {
	fields := gjson.Parse(text).Map()
	mode, known := rules.ParseMode(fields["permission_mode"].Str)
	if fields["hook_event_name"].Str != string(rules.PostToolBatch) || !known && fields["permission_mode"].Exists() {
		return b
	}
	b.Folder, b.Model = fields["cwd"].Str, fields["model"].Str
	common := history.Record{Time: time.Now(), Dir: b.Folder, Mode: mode, Entry: entry}
	if fields["agent_id"].Str == "" {
		b.Agent = fields["agent_type"].Str
	} else {
		common.Agent = cmp.Or(fields["agent_type"].Str, history.UnnamedAgent)
	}
	for _, call := range fields["tool_calls"].Array() {
		record, parts := common, call.Map()
		record.Call.Tool = rules.CurrentName(parts["tool_name"].Str)
		record.End(parts["tool_response"])
		// A person's own no needs no explanation.
		isSuspect := record.Outcome.Refused() && record.Outcome != history.Declined || record.Errors != ""
		if !isSuspect || len(b.Suspects) == mostCalls || !gjson.Valid(call.Raw) {
			continue
		}
		record.Call = rules.NewCall(record.Call.Tool, parts["tool_input"].Raw)
		if len(record.Call.Argument) <= longestArgument {
			b.Suspects = append(b.Suspects, record)
		}
	}
	return b
}

// Replay decides the suspects again, with the flags of the session that started the hook or else those of
// the query. The host starts in the session's start folder. It leaves out the failures that the sandbox
// does not account for.
func (b Batch) Replay(host settings.Host, query settings.Query) ([]replay.Replay, error) {
	session, err := running.Own(host, b.Suspects[0].Mode)
	if err == nil {
		query.Launch = session.Launch(rules.Launch{})
	}
	launch := &query.Launch
	*launch = b.Suspects[0].Entry.Launch(*launch)
	launch.Model, launch.Agent = cmp.Or(b.Model, launch.Model), cmp.Or(b.Agent, launch.Agent)
	r := replay.Replayer{Host: host, Query: query, Stay: true, Running: running.Sessions{session}}
	if r.Base, err = settings.Load(host, query); err != nil {
		return nil, err
	}
	var replays []replay.Replay
	scan := history.Scan{Keep: history.Outcome.Refused, Blames: r.Blames}
	for _, record := range b.Suspects {
		if record.Start, record.Session = host.Dir, session.ID; !scan.Settle(&record) && !record.Spared {
			continue
		}
		again, err := r.Replay(record)
		if err != nil {
			return nil, err
		}
		replays = append(replays, again)
	}
	return replays, nil
}
