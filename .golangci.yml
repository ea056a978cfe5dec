version: "2"
run:
  build-tags: [record]
linters:
  default: standard
  enable:
    - copyloopvar
    - errorlint
    - gocognit
    - gocritic
    - lll
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    gocognit:
      min-complexity: 25
    lll:
      line-length: 120
  exclusions:
    presets: [std-error-handling]
    rules:
      # In a test, a line of a log or a settings file stays whole.
      - linters: [lll]
        path: _test\.go
        source: '`|\{"\w+": ?'
formatters:
  enable: [gofmt]
