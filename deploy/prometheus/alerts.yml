# docs/operations.md gives each alert's remedy.
groups:
  - name: genewire
    rules:
      - alert: QueueStalled
        expr: |
          max by (stage) (genewire_queue_depth{stage!="train"} + genewire_tasks_running) > 0
          unless sum by (stage) (rate(genewire_records_total[5m])) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.stage }} stage has work and finishes none."

      - alert: NoWorker
        expr: max by (stage) (genewire_live_workers) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "The {{ $labels.stage }} stage has no worker."

      - alert: FeedStale
        expr: time() - max(genewire_newest_file_timestamp_seconds) > 3 * 86400
        labels: { severity: warning }
        annotations:
          summary: No newer Medline file has been loaded for three days.

      - alert: FeedDown
        expr: absent(genewire_feed_problems) or max(genewire_feed_problems{kind="source"}) > 0
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: The feed is not running, or cannot read its source.

      - alert: FeedNeedsAttention
        expr: max by (kind) (genewire_feed_problems{kind!="source"}) > 0
        for: 2h
        labels: { severity: warning }
        annotations:
          summary: "The feed has a problem that has not gone by itself: {{ $labels.kind }}."

      - alert: RecordsSetAside
        # A record that could not be read stays set aside for good, so only a rise is news.
        expr: |
          max by (stage) (genewire_set_aside_records)
          > min by (stage) (min_over_time(genewire_set_aside_records[1d]))
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.stage }} stage has set records aside in the last day."

      - alert: DiskFilling
        expr: |
          min(genewire_disk_free_bytes / genewire_disk_size_bytes) < 0.1
          or min(predict_linear(genewire_disk_free_bytes[1h], 6 * 3600)) < 0
        for: 30m
        labels: { severity: critical }
        annotations:
          summary: The disk under GENEWIRE_HOME is over 90% full, or will be full within six hours.

      - alert: ModelsDiffer
        expr: count(count by (model) (genewire_model_workers{stage="tag"} or genewire_model_info)) > 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: A tag worker is stuck on another model than the current one.

      - alert: ModelChanged
        expr: count(count by (model) (last_over_time(genewire_model_info[1h]))) > 1
        labels: { severity: info }
        annotations:
          summary: The current model has changed in the last hour.

      - alert: LearningUnsuccessful
        # A run that is killed leaves no record of its round, but the train service counts it.
        expr: |
          (
            max by (outcome) (genewire_last_learning{outcome!="done"}) > 0
            unless on () max(genewire_model_held) > 0
          )
          or max by (outcome) (genewire_training_runs{outcome=~"failed|refused"})
          > min by (outcome) (min_over_time(genewire_training_runs[1d]))
        labels: { severity: warning }
        annotations:
          summary: "A round of learning or a training run ended as {{ $labels.outcome }}."

      - alert: IndexStale
        expr: max(genewire_stale_citations) > 0 unless max(delta(genewire_stale_citations[1h])) < 0
        for: 12h
        labels: { severity: warning }
        annotations:
          summary: The index has rows of another model than the current one, and they are not being rescored.

      - alert: MonitorDown
        expr: absent(genewire_index_up == 1)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: The monitor is not running, or cannot read the index. Most other alerts depend on it.
