output: flight.apc
command: annotated 'begin slow' 'sleep 30' end; sleep 0.5
sample_rate: none
counters: [Linux_load_threads]
flight:
  window: 2s
  after: 50ms
  memory: 1M
  max_dumps: 1
  triggers: ["span:slow > 10ms", Linux_load_threads < 0]
