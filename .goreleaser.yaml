# Release archives; docs/install.md says how to make them. Go stamps the version from the git tag.
version: 2
project_name: modelsmith
env: [CGO_ENABLED=0]

before:
  hooks:
    - mkdir -p completions
    - sh -c 'for shell in bash zsh fish powershell; do go run -trimpath ./cmd/modelsmith completion $shell > completions/modelsmith.$shell || exit; done'

builds:
  - main: ./cmd/modelsmith
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files: [LICENSE, README.md, CHANGELOG.md, completions, docs, examples]

checksum:
  name_template: checksums.txt

changelog:
  disable: true # CHANGELOG.md is the record

release:
  disable: true # it only fills dist
