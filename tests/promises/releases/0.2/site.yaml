graph.json:
  nodes:
  - id: knowledge/concepts/backpressure.md
    title: Backpressure
    url: concepts/backpressure/
    kind: concept
    status: null
    date: '2020-05-10'
    tags: []
    category: Concepts
  - id: knowledge/decisions/ADR-001-use-a-queue.md
    title: 'ADR-001: Use a queue'
    url: decisions/ADR-001-use-a-queue/
    kind: adr
    status: superseded
    date: '2020-01-10'
    tags: []
    category: Decisions
  - id: knowledge/decisions/ADR-002-use-streams.md
    title: 'ADR-002: Use streams'
    url: decisions/ADR-002-use-streams/
    kind: adr
    status: accepted
    date: '2020-02-10'
    tags: [jobs, Big Data]
    category: Decisions
  - id: knowledge/decisions/ADR-003-größe.md
    title: 'ADR-003: Poll: "Größe" & [more]'
    url: decisions/ADR-003-gr%C3%B6%C3%9Fe/
    kind: adr
    status: proposed
    date: '2020-03-10'
    tags: []
    category: Decisions
  - id: knowledge/glossary.md
    title: 用語集
    url: glossary/
    kind: note
    status: null
    date: '2021-01-15'
    tags: []
    category: ''
  - id: knowledge/lessons-learned/queue/cap the retries.md
    title: Cap the retries
    url: lessons-learned/queue/cap%20the%20retries/
    kind: lesson
    status: null
    date: '2020-04-10'
    tags: [jobs]
    category: Queue
  links:
  - {source: knowledge/decisions/ADR-001-use-a-queue.md, target: knowledge/decisions/ADR-002-use-streams.md, type: superseded-by}
  - {source: knowledge/decisions/ADR-002-use-streams.md, target: knowledge/decisions/ADR-001-use-a-queue.md, type: supersedes}
  - {source: knowledge/decisions/ADR-003-größe.md, target: knowledge/decisions/ADR-002-use-streams.md, type: mentions}
  - {source: knowledge/lessons-learned/queue/cap the retries.md, target: knowledge/concepts/backpressure.md, type: mentions}
  - {source: knowledge/lessons-learned/queue/cap the retries.md, target: knowledge/decisions/ADR-001-use-a-queue.md, type: caused-by}
feed.xml:
- {title: project, id: 'urn:uuid:68d4e3ef-5098-5c3f-8a47-90bea1ca782b', updated: '2021-01-15T00:00:00Z', link: 'https://example.com/kb/ https://example.com/kb/feed.xml'}
- {title: 用語集, id: 'urn:uuid:332d0a4f-898c-54c8-9b22-70e3f53bb0e3', link: 'https://example.com/kb/glossary/', published: '2021-01-15T00:00:00Z', updated: '2021-01-15T00:00:00Z', summary: A note with no kind and no date.}
- {title: Backpressure, id: 'urn:uuid:c28f8e7d-4c0f-5537-a7f1-e066120db3ec', link: 'https://example.com/kb/concepts/backpressure/', published: '2020-05-10T00:00:00Z', updated: '2020-05-10T00:00:00Z', summary: 'Slow the sender when the receiver falls behind, since a buffer that grows without a limit only puts off the failure until the memory of the whole machine is gone and every job on it is lost at once.'}
- {title: Cap the retries, id: 'urn:uuid:4c3f3061-f094-51f8-b52f-a44bfe4d0d98', link: 'https://example.com/kb/lessons-learned/queue/cap%20the%20retries/', published: '2020-04-10T00:00:00Z', updated: '2020-04-10T00:00:00Z', summary: Give up after five tries., category: jobs}
- {title: 'ADR-003: Poll: "Größe" & [more]', id: 'urn:uuid:2f31ebfc-0c92-5d27-b571-4217d1069e6e', link: 'https://example.com/kb/decisions/ADR-003-gr%C3%B6%C3%9Fe/', published: '2020-03-10T00:00:00Z', updated: '2020-03-10T00:00:00Z', summary: 'Ask the database each second, unlike ADR-2.'}
- {title: 'ADR-002: Use streams', id: 'urn:uuid:c0fac61e-a253-5e0b-814a-6d9996345981', link: 'https://example.com/kb/decisions/ADR-002-use-streams/', published: '2020-02-10T00:00:00Z', updated: '2020-02-10T00:00:00Z', summary: 'Jobs go through a stream, so that none runs twice.', category: jobs Big Data}
- {title: 'ADR-001: Use a queue', id: 'urn:uuid:b851d7f9-cd15-5757-846d-fc32bf6cb21e', link: 'https://example.com/kb/decisions/ADR-001-use-a-queue/', published: '2020-01-10T00:00:00Z', updated: '2020-01-10T00:00:00Z', summary: Jobs go through one queue.}
