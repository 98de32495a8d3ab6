- call:
  - kg_resolve
  - {}
  failed: false
  result: {name: project, path: @PROJECT@/knowledge}
- call:
  - kg_config_list
  - {}
  failed: false
  names: []
- call:
  - kg_search
  - {query: ECONNRESET}
  failed: false
  names: [knowledge/lessons-learned/queue/cap the retries.md]
- call:
  - kg_search
  - {query: ECONNRESET, searchScope: all}
  failed: true
  result:
    error: KMG_INPUT_REQUIRED
    reason: cross_kg_search_confirmation
    resolveWith:
      param: confirmCrossKgSearch
      accepts: ['true']
    detail:
      candidates: [project]
- call:
  - kg_brief
  - paths: [src/queue/worker.py]
  failed: false
  result:
    changes: []
    notes:
    - {path: knowledge/decisions/ADR-002-use-streams.md, title: Use streams, kind: adr, status: accepted, summary: 'Jobs go through a stream, so that none runs twice.', acceptance: No job runs twice, contract: A job is acknowledged once}
    - {path: knowledge/lessons-learned/queue/cap the retries.md, title: Cap the retries, kind: lesson, status: null, summary: Give up after five tries.}
    side_effect_warning: false
    warnings: []
    left_out: {}
    unknown: []
- call:
  - kg_read
  - ids: [backpressure]
  failed: false
  names: [knowledge/concepts/backpressure.md]
- call:
  - kg_compare_graphs
  - {a: knowledge, b: knowledge}
  failed: false
  names: []
- call:
  - kg_check_sensitive
  - patterns: [five tries]
  failed: false
  names: [knowledge/lessons-learned/queue/cap the retries.md]
- call:
  - kg_capture
  - type: adr
    content: Shard it.
    metadata: {title: Shard}
  failed: false
  result: {status: created, filePath: @PROJECT@/knowledge/decisions/ADR-004-shard.md, relativePath: decisions/ADR-004-shard.md, path: knowledge/decisions/ADR-004-shard.md, indexResult: searchable}
- call:
  - kg_capture
  - type: lesson
    content: '[x](gone.md)'
    metadata: {title: Bad}
  failed: true
  result: {error: VALIDATION_ERROR}
- call:
  - kg_scaffold
  - {template: lesson, outputPath: knowledge/lessons-learned/blank.md}
  failed: false
  names: [knowledge/lessons-learned/blank.md]
- call:
  - kg_put_node
  - {id: worker, gist: Runs the jobs.}
  failed: false
  result: {status: created, path: knowledge/concepts/worker.md}
- call:
  - kg_put_edge
  - {from: worker, to: backpressure, rel: depends-on}
  failed: false
  result: {status: updated, path: knowledge/concepts/worker.md}
- call:
  - kg_delete_edge
  - {from: worker, to: backpressure, rel: depends-on}
  failed: false
  result: {status: deleted, path: knowledge/concepts/worker.md}
- call:
  - kg_delete_node
  - {id: worker}
  failed: false
  result: {status: archived, path: knowledge/concepts/worker.md}
- call:
  - kg_sync
  - {}
  failed: false
  result:
    added: []
    changed:
    - {path: knowledge/concepts/worker.md, title: Worker, summary: Runs the jobs.}
    - {path: knowledge/decisions/ADR-004-shard.md, title: Shard, summary: Shard it.}
    - {path: knowledge/lessons-learned/blank.md, title: Blank, summary: ''}
    removed: []
- call:
  - kg_progress
  - task_id: move
    state: {step: 2}
  failed: false
  result:
    task_id: move
    state: {step: 2}
- call:
  - kg_progress
  - {task_id: move}
  failed: false
  result:
    task_id: move
    state: {step: 2}
- call:
  - kg_config_add_category
  - {name: billing}
  failed: false
  names: []
- call:
  - kg_config_init
  - {name: other, kgPath: ../other}
  failed: false
  names: []
