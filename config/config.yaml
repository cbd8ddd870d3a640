# What each target works on. As cloned, every section runs an example.
# docs/workflow.md describes every key.

# compare_runs. An entry has a `plan`, or else `left`, `right` and `output`.
comparisons:
  - left: config/examples/recogniser/left
    right: config/examples/recogniser/right
    left_label: transcriber
    right_label: whisper
    modes: [transcribe]
    output: results/recogniser
  - plan: config/examples/transcribe/plan.toml
    modes: [transcribe]
    output: results/transcribe
  - plan: config/examples/morphotag/plan.toml
    modes: [morphotag]
    output: results/morphotag
  - left: config/examples/align/left
    right: config/examples/align/right
    left_label: aligner-a
    right_label: aligner-b
    modes: [align]
    output: results/align
  - left: config/examples/diarize/left
    right: config/examples/diarize/right
    left_label: transcriber
    right_label: diarizer
    modes: [diarize]
    output: results/diarize
  - left: config/examples/coding/left
    right: config/examples/coding/right
    left_label: first
    right_label: second
    modes: [coding]
    output: results/coding
  - left: config/examples/measures/left
    right: config/examples/measures/right
    left_label: transcriber
    right_label: automatic
    modes: [measures]
    output: results/measures

manifests:
  - artifacts: config/examples/transcribe/left
    output: results/manifests/reviewed.json
    run_id: reviewed
    source_id: example-recordings
    identity: { kind: human, protocol: example-protocol, cohort: example-cohort }
  - artifacts: config/examples/transcribe/right
    output: results/manifests/recognised.json
    run_id: recognised
    source_id: example-recordings
    identity: { kind: machine, implementation: example-asr, command: transcribe, build: v1 }
    arguments: { language: eng }

l2_morphotag:
  input: config/examples/l2/tagged
  eval_set: config/examples/l2/eval-set.jsonl
  output: results/l2

utr_alignment:
  input: config/examples/utr
  fuzzy_threshold: 0.85
  participation: exclude-marked-overlap
  output: results/utr

utseg_replay:
  input: config/examples/utseg
  output: results/utseg

regression_fixtures:
  roots: [config/examples/fixtures/root]
  outputs: config/examples/fixtures/mended
  output: results/fixtures
