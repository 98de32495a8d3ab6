list --all:
  exit: 0
  json:
    notes:
    - path: knowledge/decisions/ADR-001-keep-layers-apart.md
      kind: adr
      title: Keep layers apart
      number: 1
      status: accepted
      status_text: Shipped
      date: '2020-03-10'
      tags: [layers]
      links: []
      backlinks: [knowledge/decisions/ADR-002-batch-small-jobs.md]
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: [knowledge/decisions/ADR-002-batch-small-jobs.md]
      collection: knowledge
      summary: The domain imports no infrastructure.
    - path: knowledge/decisions/ADR-002-batch-small-jobs.md
      kind: adr
      title: Batch small jobs
      number: 2
      status: accepted
      status_text: Accepted
      date: '2020-04-10'
      tags: []
      links: [knowledge/decisions/ADR-001-keep-layers-apart.md, 'platform:ADR/0002-use-the-broker.md']
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: [knowledge/decisions/ADR-001-keep-layers-apart.md, 'platform:ADR/0002-use-the-broker.md']
      amended_by: []
      collection: knowledge
      summary: Jobs of under a second are sent in batches.
    - path: knowledge/lessons-learned/billing/round-once.md
      kind: lesson
      title: Round once
      number: null
      status: null
      status_text: null
      date: '2020-05-10'
      tags: []
      links: [services/billing/docs/adr/0001-count-in-cents.md]
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Round the total, and not each line.
    - path: services/billing/docs/adr/0001-count-in-cents.md
      kind: adr
      title: Count in cents
      number: 1
      status: accepted
      status_text: Accepted
      date: '2020-02-20'
      tags: []
      links: []
      backlinks: [knowledge/lessons-learned/billing/round-once.md]
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: services/billing/docs/adr
      summary: InvoiceTotal in services/billing/domain/invoice_total.py holds whole cents.
    - path: platform:ADR/0001-poll.md
      kind: adr
      title: Poll for jobs
      number: 1
      status: superseded
      status_text: Superseded by ADR 2
      date: '2020-01-10'
      tags: []
      links: ['platform:ADR/0002-use-the-broker.md']
      backlinks: []
      supersedes: []
      superseded_by: ['platform:ADR/0002-use-the-broker.md']
      claimed_by: []
      amends: []
      amended_by: []
      collection: platform:ADR
      summary: Each service polls the database.
    - path: platform:ADR/0002-use-the-broker.md
      kind: adr
      title: Use the broker
      number: 2
      status: accepted
      status_text: Accepted
      date: '2020-02-10'
      tags: []
      links: []
      backlinks: [knowledge/decisions/ADR-002-batch-small-jobs.md, 'platform:ADR/0001-poll.md']
      supersedes: ['platform:ADR/0001-poll.md']
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: [knowledge/decisions/ADR-002-batch-small-jobs.md]
      collection: platform:ADR
      summary: Every job goes through the shared broker.
show billing:ADR-1:
  exit: 0
  json:
    path: services/billing/docs/adr/0001-count-in-cents.md
    kind: adr
    title: Count in cents
    number: 1
    status: accepted
    status_text: Accepted
    date: '2020-02-20'
    tags: []
    links: []
    backlinks: [knowledge/lessons-learned/billing/round-once.md]
    supersedes: []
    superseded_by: []
    claimed_by: []
    amends: []
    amended_by: []
    collection: services/billing/docs/adr
    summary: InvoiceTotal in services/billing/domain/invoice_total.py holds whole cents.
recall broker:
  exit: 0
  json:
    results:
    - {path: 'platform:ADR/0002-use-the-broker.md', title: Use the broker, kind: adr, status: accepted, scope: project, snippet: Every job goes through the shared broker.}
check --audit:
  exit: 0
  json:
    findings:
    - {rule: cites-retired, severity: warning, path: services/billing/cases/refund.py, line: 1}
    - {rule: violated-decision, severity: warning, path: services/billing/domain/tax.py, line: 1}
    - {rule: violated-decision, severity: warning, path: services/billing/domain/tax.py, line: 2}
    - {rule: violated-decision, severity: warning, path: services/billing/domain/tax.py, line: 1}
    - {rule: violated-decision, severity: warning, path: services/billing/cases/refund.py, line: 1}
    - {rule: violated-decision, severity: warning, path: services/billing/domain/tax.py, line: 3}
check --since HEAD~2:
  exit: 1
  json:
    findings:
    - {rule: stale-generated, severity: warning, path: .cursor/rules/kmgen-ADR-001-keep-layers-apart-b8232f61.mdc, line: 1}
    - {rule: weakened-decision, severity: warning, path: knowledge/decisions/ADR-001-keep-layers-apart.md, line: 6}
    - {rule: cites-retired, severity: warning, path: services/billing/cases/refund.py, line: 1}
    - {rule: violated-decision, severity: error, path: services/billing/cases/refund.py, line: 1}
    - {rule: violated-decision, severity: error, path: services/billing/domain/tax.py, line: 1}
    - {rule: violated-decision, severity: warning, path: services/billing/domain/tax.py, line: 2}
    - {rule: violated-decision, severity: error, path: services/billing/domain/tax.py, line: 3}
    - {rule: violated-decision, severity: error, path: services/billing/migrations/0001.sql, line: 1}
brief --since HEAD~:
  exit: 0
  json:
    changes:
    - {path: knowledge/decisions/ADR-001-keep-layers-apart.md, change: weakened}
    - {path: knowledge/decisions/ADR-001-keep-layers-apart.md, change: edited}
    notes:
    - path: knowledge/decisions/ADR-001-keep-layers-apart.md
      title: Keep layers apart
      kind: adr
      status: accepted
      summary: The domain imports no infrastructure.
      rules: ['Do not import `shop.web`, in `services/*/domain/**`', 'Do not write code that matches `print($$$)`, in `**/*.py`', 'Each file must contain `SPDX-License-Identifier`, in `services/*/domain/**`', 'Each file must be named `*_case.py`, in `services/*/cases/**`', 'A change here must also change `services/*/migrations/**`, in `services/*/tables.py`', 'Files may be added, but never changed or removed, in `services/*/migrations/**`']
    - path: platform:ADR/0002-use-the-broker.md
      title: Use the broker
      kind: adr
      status: accepted
      summary: Every job goes through the shared broker.
      rules: [Do not add a line that matches `time\.sleep\(` (Use the scheduler)]
    side_effect_warning: true
    warnings:
    - rule: contradicts-decision
      paths: [services/billing/tables.py]
      note: knowledge/decisions/ADR-001-keep-layers-apart.md
    left_out: {}
    unknown: []
