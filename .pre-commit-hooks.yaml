- id: gatewalk-lint
  name: Lint Claude Code permissions
  entry: gatewalk lint
  args: [--trust, "yes", --, --setting-sources, project]
  language: golang
  files: ^(\.claude/|\.mcp\.json$)
  pass_filenames: false

- id: gatewalk-test
  name: Test Claude Code permissions
  entry: gatewalk test
  args: [--trust, "yes", --default-mode, manual, --, --setting-sources, project]
  language: golang
  files: ^(\.claude/|\.mcp\.json$)
  pass_filenames: false
