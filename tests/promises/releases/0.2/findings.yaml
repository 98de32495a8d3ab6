brief:
  exit: 0
  json:
    changes: []
    notes:
    - {path: knowledge/decisions/ADR-002-use-streams.md, title: Use streams, kind: adr, status: accepted, summary: 'Jobs go through a stream, so that none runs twice.', acceptance: No job runs twice, contract: A job is acknowledged once}
    - {path: knowledge/lessons-learned/queue/cap the retries.md, title: Cap the retries, kind: lesson, status: null, summary: Give up after five tries.}
    side_effect_warning: true
    warnings:
    - rule: contradicts-decision
      paths: [src/queue/worker.py]
      note: knowledge/decisions/ADR-002-use-streams.md
    - rule: outside-budget
      paths: [src/other.py]
      note: knowledge/decisions/ADR-002-use-streams.md
    left_out: {}
    unknown: []
check --strict:
  exit: 1
  json:
    findings:
    - {rule: dead-path, severity: warning, path: knowledge/decisions/ADR-002-use-streams.md, line: 7}
    - {rule: review-due, severity: warning, path: knowledge/decisions/ADR-002-use-streams.md, line: 12}
    - {rule: cites-retired, severity: warning, path: src/queue/worker.py, line: 1}
check:
  exit: 1
  json:
    findings:
    - {rule: invalid-block, severity: error, path: knowledge/concepts/block.md, line: 3}
    - {rule: invalid-field, severity: error, path: knowledge/concepts/field.md, line: 2}
    - {rule: invalid-frontmatter, severity: error, path: knowledge/concepts/header.md, line: 2}
    - {rule: secret, severity: error, path: knowledge/concepts/leak.md, line: 3}
    - {rule: personal-data, severity: warning, path: knowledge/concepts/leak.md, line: 5}
    - {rule: broken-link, severity: error, path: knowledge/concepts/links.md, line: 3}
    - {rule: broken-anchor, severity: warning, path: knowledge/concepts/links.md, line: 5}
    - {rule: duplicate-number, severity: error, path: knowledge/decisions/ADR-003-größe.md, line: 2}
    - {rule: one-sided-supersede, severity: warning, path: knowledge/decisions/ADR-003-twin.md, line: 2}
    - {rule: duplicate-number, severity: error, path: knowledge/decisions/ADR-003-twin.md, line: 4}
    - {rule: cites-retired, severity: warning, path: src/queue/worker.py, line: 1}
scan:
  exit: 1
  json:
    findings:
    - {rule: secret, severity: error, path: knowledge/concepts/leak.md, line: 3}
    - {rule: personal-data, severity: warning, path: knowledge/concepts/leak.md, line: 5}
