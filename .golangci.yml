version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - containedctx
    - copyloopvar
    - errorlint
    - gocritic
    - lll
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    lll:
      line-length: 160
      tab-width: 4
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
