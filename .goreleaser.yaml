version: 2
project_name: gatewalk

before:
  hooks:
    - mkdir -p build/completions build/man
    - sh -c 'for shell in bash zsh fish powershell; do go run . completion $shell > build/completions/gatewalk.$shell; done'
    - go run ./internal/dev/manpages build/man

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X gatewalk/ui.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: build/completions/*, dst: completions, strip_parent: true }
      - { src: build/man/*, dst: man, strip_parent: true }

nfpms:
  - formats: [deb]
    maintainer: The gatewalk authors
    description: Terminal explorer for Claude Code's permissions
    license: MIT
    section: devel
    suggests: [git]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/gatewalk/copyright }
      - { src: build/man/*, dst: /usr/share/man/man1/ }
      - { src: build/completions/gatewalk.bash, dst: /usr/share/bash-completion/completions/gatewalk }
      - { src: build/completions/gatewalk.zsh, dst: /usr/share/zsh/vendor-completions/_gatewalk }
      - { src: build/completions/gatewalk.fish, dst: /usr/share/fish/vendor_completions.d/gatewalk.fish }

snapshot:
  version_template: "0.0.0-{{ .ShortCommit }}"

changelog:
  disable: true
