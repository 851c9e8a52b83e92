# For `promtool test rules`. In each case the alert is first silent, and then fires.
rule_files: [../../deploy/prometheus/alerts.yml]

tests:
  - name: a queue stalls, while a busy stage, an idle one and a long training run do not
    interval: 1m
    input_series:
      - { series: 'genewire_queue_depth{stage="tag"}', values: 5x60 }
      - { series: 'genewire_tasks_running{stage="tag"}', values: 0x60 }
      - { series: 'genewire_records_total{stage="tag"}', values: 0+100x20 2000x40 }
      - { series: 'genewire_queue_depth{stage="score"}', values: 5x60 }
      - { series: 'genewire_tasks_running{stage="score"}', values: 1x60 }
      - { series: 'genewire_records_total{stage="score"}', values: 0+100x60 }
      - { series: 'genewire_queue_depth{stage="parse"}', values: 0x60 }
      - { series: 'genewire_tasks_running{stage="parse"}', values: 0x60 }
      - { series: 'genewire_queue_depth{stage="train"}', values: 1x60 }
      - { series: 'genewire_tasks_running{stage="train"}', values: 1x60 }
    alert_rule_test:
      - { alertname: QueueStalled, eval_time: 30m }
      - alertname: QueueStalled
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, stage: tag }
            exp_annotations: { summary: The tag stage has work and finishes none. }

  - name: a restart is not an outage
    interval: 1m
    input_series:
      - { series: 'genewire_live_workers{stage="score"}', values: 1x4 0x1 1x9 0x20 }
    alert_rule_test:
      - { alertname: NoWorker, eval_time: 6m }
      - alertname: NoWorker
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: critical, stage: score }
            exp_annotations: { summary: The score stage has no worker. }

  - name: a day without files is usual, and three are not
    interval: 1m
    input_series:
      - { series: genewire_newest_file_timestamp_seconds, values: 0x4400 }
    alert_rule_test:
      - { alertname: FeedStale, eval_time: 2d }
      - alertname: FeedStale
        eval_time: 73h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: No newer Medline file has been loaded for three days. }

  - name: the source fails for long, recovers, and then the feed stops
    interval: 1m
    input_series:
      - { series: 'genewire_feed_problems{kind="source"}', values: 1x90 0x30 stale }
    alert_rule_test:
      - { alertname: FeedDown, eval_time: 30m }
      - alertname: FeedDown
        eval_time: 80m
        exp_alerts: &feed_down
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The feed is not running, or cannot read its source." }
      - { alertname: FeedDown, eval_time: 110m }
      - { alertname: FeedDown, eval_time: 190m, exp_alerts: *feed_down }

  - name: a gap stays
    interval: 1m
    input_series:
      - { series: 'genewire_feed_problems{kind="gap"}', values: 1x150 }
      - { series: 'genewire_feed_problems{kind="file"}', values: 1x60 0x90 }
    alert_rule_test:
      - { alertname: FeedNeedsAttention, eval_time: 1h }
      - alertname: FeedNeedsAttention
        eval_time: 130m
        exp_alerts:
          - exp_labels: { severity: warning, kind: gap }
            exp_annotations: { summary: "The feed has a problem that has not gone by itself: gap." }

  - name: a record is set aside, and then retried
    interval: 1m
    input_series:
      - { series: 'genewire_set_aside_records{stage="tag"}', values: 2x10 3x10 2x10 }
    alert_rule_test:
      - { alertname: RecordsSetAside, eval_time: 5m }
      - alertname: RecordsSetAside
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, stage: tag }
            exp_annotations: { summary: The tag stage has set records aside in the last day. }
      - { alertname: RecordsSetAside, eval_time: 25m }

  - name: the disk is nearly full
    interval: 1m
    input_series:
      - { series: genewire_disk_size_bytes, values: 1000x120 }
      - { series: genewire_disk_free_bytes, values: 101x60 99x60 }
    alert_rule_test:
      - { alertname: DiskFilling, eval_time: 60m }
      - alertname: DiskFilling
        eval_time: 100m
        exp_alerts: &disk_filling
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "The disk under GENEWIRE_HOME is over 90% full, or will be full within six hours." }

  - name: the disk has room, and fills fast
    interval: 1m
    input_series:
      - { series: genewire_disk_size_bytes, values: 1000x160 }
      - { series: genewire_disk_free_bytes, values: 900x60 900-4x100 }
    alert_rule_test:
      - { alertname: DiskFilling, eval_time: 60m }
      - { alertname: DiskFilling, eval_time: 150m, exp_alerts: *disk_filling }

  - name: one worker takes up a new model, and one does not
    interval: 1m
    input_series:
      - { series: 'genewire_model_info{model="old"}', values: 1x19 stale }
      - { series: 'genewire_model_info{model="new"}', values: _x20 1x40 }
      - { series: 'genewire_model_workers{stage="tag",model="old"}', values: 2x20 1x40 }
      - { series: 'genewire_model_workers{stage="tag",model="new"}', values: _x21 1x39 }
    alert_rule_test:
      - { alertname: ModelsDiffer, eval_time: 25m }
      - alertname: ModelsDiffer
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: A tag worker is stuck on another model than the current one. }

  - name: the model changes, and the index does not follow
    interval: 5m
    input_series:
      - { series: 'genewire_model_info{model="old"}', values: 1x5 stale }
      - { series: 'genewire_model_info{model="new"}', values: _x6 1x200 }
      - { series: genewire_stale_citations, values: 0x5 900-10x20 700x180 }
    alert_rule_test:
      - { alertname: ModelChanged, eval_time: 20m }
      - alertname: ModelChanged
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: info }
            exp_annotations: { summary: The current model has changed in the last hour. }
      - { alertname: ModelChanged, eval_time: 2h }
      - { alertname: IndexStale, eval_time: 14h }
      - alertname: IndexStale
        eval_time: 16h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: "The index has rows of another model than the current one, and they are not being rescored." }

  - name: a round is refused, the model is pinned, and a run is killed
    interval: 1m
    input_series:
      - { series: 'genewire_last_learning{outcome="done"}', values: 1x9 0x50 }
      - { series: 'genewire_last_learning{outcome="refused"}', values: 0x9 1x50 }
      - { series: genewire_model_held, values: 0x19 1x40 }
      - { series: 'genewire_training_runs{outcome="failed"}', values: 2x39 3x20 }
    alert_rule_test:
      - { alertname: LearningUnsuccessful, eval_time: 5m }
      - alertname: LearningUnsuccessful
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, outcome: refused }
            exp_annotations: { summary: A round of learning or a training run ended as refused. }
      - { alertname: LearningUnsuccessful, eval_time: 30m }
      - alertname: LearningUnsuccessful
        eval_time: 45m
        exp_alerts:
          - exp_labels: { severity: warning, outcome: failed }
            exp_annotations: { summary: A round of learning or a training run ended as failed. }

  - name: the database goes down
    interval: 1m
    input_series:
      - { series: genewire_index_up, values: 1x10 0x20 }
    alert_rule_test:
      - { alertname: MonitorDown, eval_time: 10m }
      - alertname: MonitorDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "The monitor is not running, or cannot read the index. Most other alerts depend on it." }
