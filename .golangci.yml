version: "2"

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - dupl
    - durationcheck
    - errorlint
    - exptostd
    - funlen
    - gocheckcompilerdirectives
    - gochecknoinits
    - gocognit
    - gocritic
    - godox
    - intrange
    - makezero
    - mirror
    - misspell
    - modernize
    - nilerr
    - nilnesserr
    - nolintlint
    - predeclared
    - reassign
    - revive
    - thelper
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        # It returns the diagnostic only so that notes can be added.
        - (*github.com/modelsmith-dev/modelsmith/internal/diag.List).Add
        # Used with defer on files that are only read.
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
    funlen:
      lines: 60
      statements: -1
    gocognit:
      min-complexity: 35
    govet:
      enable: [nilness, unusedwrite]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      enable-default-rules: true
      rules:
        - name: file-length-limit
          arguments: [{max: 700}]
    staticcheck:
      # The QF checks are an editor's refactorings. Linter revive asks for the comments.
      checks: [all, -QF*, -ST1000, -ST1020, -ST1021, -ST1022]
    thelper:
      test: {begin: false}
      benchmark: {begin: false}
  exclusions:
    rules:
      # A table of cases may be long, and misspells names on purpose.
      - path: _test\.go
        linters: [funlen, misspell]
      # Generated modules get a copy of this code, and may use an older Go.
      - path: internal/codegen/support/
        linters: [modernize]
      # Types and packages need a comment; a method whose name says it all does not.
      - linters: [revive]
        text: "exported (method|const) .* should have comment"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/modelsmith-dev/modelsmith]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
