image: fujizuka:0.1.0
imagePullSecrets: []

# The Secret with ca.crt, tls.crt and tls.key, as 'fujizuka certificates' makes them. Required.
tlsSecret: ""

workers:
  count: 3
  # Each worker requests this many cores. It has no CPU limit: throttling one stalls all.
  threads: 2
  # The heap is three quarters of it.
  memory: 4Gi
  nodeSelector: {}
  tolerations: []

# NetworkPolicy peers that may read the metrics, such as Prometheus's namespace.
metricsFrom: []

job:
  # The job script's text; give it with --set-file. Without one there is no Job.
  script: ""
  # More files by name. They lie beside the script, in /job.
  files: {}
  # More words for 'fujizuka run'.
  options: []
  retries: 0
  waitSeconds: 600
  memory: 2Gi
  # A PersistentVolumeClaim for the job's files. Without one, only the log outlasts the Job.
  claim: ""
