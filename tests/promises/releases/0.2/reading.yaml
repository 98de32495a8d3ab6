list:
  exit: 0
  json:
    notes:
    - path: knowledge/concepts/backpressure.md
      kind: concept
      title: Backpressure
      number: null
      status: null
      status_text: null
      date: '2020-05-10'
      tags: []
      links: []
      backlinks: [knowledge/lessons-learned/queue/cap the retries.md]
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Slow the sender when the receiver falls behind, since a buffer that grows without a limit only puts off the failure until the memory of the whole machine is gone and every job on it is lost at once.
    - path: knowledge/decisions/ADR-001-use-a-queue.md
      kind: adr
      title: Use a queue
      number: 1
      status: superseded
      status_text: Superseded by ADR-002
      date: '2020-01-10'
      tags: []
      links: [knowledge/decisions/ADR-002-use-streams.md]
      backlinks: [knowledge/decisions/ADR-002-use-streams.md, knowledge/lessons-learned/queue/cap the retries.md]
      supersedes: []
      superseded_by: [knowledge/decisions/ADR-002-use-streams.md]
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Jobs go through one queue.
    - path: knowledge/decisions/ADR-002-use-streams.md
      kind: adr
      title: Use streams
      number: 2
      status: accepted
      status_text: Accepted
      date: '2020-02-10'
      tags: [jobs, Big Data]
      links: [knowledge/decisions/ADR-001-use-a-queue.md]
      backlinks: [knowledge/decisions/ADR-001-use-a-queue.md, knowledge/decisions/ADR-003-größe.md, knowledge/lessons-learned/queue/unfinished.md, knowledge/sessions/2020-06/2020-06-10-move.md]
      supersedes: [knowledge/decisions/ADR-001-use-a-queue.md]
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Jobs go through a stream, so that none runs twice.
    - path: knowledge/decisions/ADR-003-größe.md
      kind: adr
      title: 'Poll: "Größe" & [more]'
      number: 3
      status: proposed
      status_text: In review
      date: '2020-03-10'
      tags: []
      links: [knowledge/decisions/ADR-002-use-streams.md]
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Ask the database each second, unlike ADR-2.
    - path: knowledge/glossary.md
      kind: note
      title: 用語集
      number: null
      status: null
      status_text: null
      date: null
      tags: []
      links: []
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: A note with no kind and no date.
    - path: knowledge/lessons-learned/queue/cap the retries.md
      kind: lesson
      title: Cap the retries
      number: null
      status: null
      status_text: null
      date: '2020-04-10'
      tags: [jobs]
      links: [knowledge/concepts/backpressure.md, knowledge/decisions/ADR-001-use-a-queue.md]
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Give up after five tries.
    - path: knowledge/lessons-learned/queue/unfinished.md
      kind: lesson
      title: Unfinished
      number: null
      status: null
      status_text: null
      date: '2020-04-11'
      tags: []
      links: [knowledge/decisions/ADR-002-use-streams.md]
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: Not yet for others, though it bears on ADR-2.
    - path: knowledge/sessions/2020-06/2020-06-10-move.md
      kind: session
      title: Move to streams
      number: null
      status: null
      status_text: null
      date: '2020-06-10'
      tags: []
      links: [knowledge/decisions/ADR-002-use-streams.md]
      backlinks: []
      supersedes: []
      superseded_by: []
      claimed_by: []
      amends: []
      amended_by: []
      collection: knowledge
      summary: We moved, as the record says.
show ADR-2:
  exit: 0
  json:
    path: knowledge/decisions/ADR-002-use-streams.md
    kind: adr
    title: Use streams
    number: 2
    status: accepted
    status_text: Accepted
    date: '2020-02-10'
    tags: [jobs, Big Data]
    links: [knowledge/decisions/ADR-001-use-a-queue.md]
    backlinks: [knowledge/decisions/ADR-001-use-a-queue.md, knowledge/decisions/ADR-003-größe.md, knowledge/lessons-learned/queue/unfinished.md, knowledge/sessions/2020-06/2020-06-10-move.md]
    supersedes: [knowledge/decisions/ADR-001-use-a-queue.md]
    superseded_by: []
    claimed_by: []
    amends: []
    amended_by: []
    collection: knowledge
    summary: Jobs go through a stream, so that none runs twice.
show backpressure:
  exit: 0
  json:
    path: knowledge/concepts/backpressure.md
    kind: concept
    title: Backpressure
    number: null
    status: null
    status_text: null
    date: '2020-05-10'
    tags: []
    links: []
    backlinks: [knowledge/lessons-learned/queue/cap the retries.md]
    supersedes: []
    superseded_by: []
    claimed_by: []
    amends: []
    amended_by: []
    collection: knowledge
    summary: Slow the sender when the receiver falls behind, since a buffer that grows without a limit only puts off the failure until the memory of the whole machine is gone and every job on it is lost at once.
recall ECONNRESET:
  exit: 0
  json:
    results:
    - {path: knowledge/lessons-learned/queue/cap the retries.md, title: Cap the retries, kind: lesson, status: null, scope: project, snippet: 'A failing job starved the others with ECONNRESET. See [[backpressure]].'}
recall stream --kind adr --status accepted:
  exit: 0
  json:
    results:
    - {path: knowledge/decisions/ADR-002-use-streams.md, title: Use streams, kind: adr, status: accepted, scope: project, snippet: 'Jobs go through a *stream*, so that none runs `twice`.'}
recall zeppelin:
  exit: 0
  json:
    results: []
brief src/queue/worker.py:
  exit: 0
  json:
    changes: []
    notes:
    - {path: knowledge/decisions/ADR-002-use-streams.md, title: Use streams, kind: adr, status: accepted, summary: 'Jobs go through a stream, so that none runs twice.', acceptance: No job runs twice, contract: A job is acknowledged once}
    - {path: knowledge/lessons-learned/queue/cap the retries.md, title: Cap the retries, kind: lesson, status: null, summary: Give up after five tries.}
    side_effect_warning: false
    warnings: []
    left_out: {}
    unknown: []
brief --about ECONNRESET:
  exit: 0
  json:
    changes: []
    notes:
    - {path: knowledge/lessons-learned/queue/cap the retries.md, title: Cap the retries, kind: lesson, status: null, summary: Give up after five tries.}
    side_effect_warning: false
    warnings: []
    left_out: {}
    unknown: []
brief elsewhere.txt:
  exit: 0
  json:
    changes: []
    notes: []
    side_effect_warning: false
    warnings: []
    left_out: {}
    unknown: []
graphs list:
  exit: 0
  json:
    graphs:
    - {name: shop, type: project-local, status: active, path: @PROJECT@/knowledge}
