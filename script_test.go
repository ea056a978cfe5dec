package main

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"

	"gatewalk/rules"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with cmp, and the manual's tables")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gatewalk": main, "claude": standIn})
}

// TestScript runs testdata/script. A script starts in $WORK/project with HOME at $WORK/home and the
// project's history in $TRANSCRIPTS. It has three commands beyond testscript's own:
//
//	exits CODE PROGRAM ARG...   run a program and require this exit code
//	expand FILE                 put the home folder where a file says $HOME
//	json PATH VALUE             require that the last output is JSON with VALUE at a gjson PATH;
//	                            a PATH that starts with .. reads it as lines of JSON
func TestScript(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		UpdateScripts: *update,
		Setup:         setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "expand": expandHome, "json": jsonAt,
		},
	})
}

func setUpScript(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	env.Cd = filepath.Join(env.WorkDir, "project")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("LocalAppData", filepath.Join(home, "AppData", "Local"))
	env.Setenv("TRANSCRIPTS", filepath.Join(home, ".claude", "projects", rules.ProjectSlug(env.Cd)))
	action, err := filepath.Abs(filepath.Join(".github", "actions", "gatewalk"))
	env.Setenv("GITHUB_ACTION_PATH", action)
	env.Vars = append(env.Vars, goCaches()...)
	return errors.Join(err, os.MkdirAll(home, 0o755), os.MkdirAll(env.Cd, 0o755))
}

// goCaches lets a script build with what this test was built from, though it has another home folder.
var goCaches = sync.OnceValue(func() []string {
	var variables []string
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		folder, _ := exec.Command("go", "env", name).Output() // Without Go, such a script is skipped.
		variables = append(variables, name+"="+strings.TrimSpace(string(folder)))
	}
	return variables
})

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARG...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func expandHome(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: expand FILE")
	}
	text := strings.ReplaceAll(ts.ReadFile(args[0]), "$HOME", filepath.ToSlash(ts.Getenv("HOME")))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

func jsonAt(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: json PATH VALUE")
	}
	output := ts.ReadFile("stdout")
	documents := []string{output}
	if strings.HasPrefix(args[0], "..") {
		documents = strings.Split(strings.TrimSuffix(output, "\n"), "\n")
	}
	for _, document := range documents {
		if !json.Valid([]byte(document)) {
			ts.Fatalf("not JSON: %s", document)
		}
	}
	value := gjson.Get(output, args[0])
	got := value.Str
	if value.Type != gjson.String {
		got = gjson.Get(value.Raw, "@ugly").Raw
	}
	if (got == args[1]) == negated {
		ts.Fatalf("%s is %s", args[0], got)
	}
}
