# Three workers, and a submitter that runs ./job.sh on them. docs/deploy.md has the commands.
name: fujizuka

x-host: &host
  image: fujizuka:0.1.0
  # The owner of ./tls and of the job's files.
  user: ${FUJIZUKA_USER:?set it to your UID:GID}
  mem_limit: ${FUJIZUKA_MEMORY:-4g}
  cap_drop: [ALL]
  volumes: ["./tls:/tls:ro"]

x-worker: &worker
  <<: *host
  restart: on-failure

services:
  worker1:
    <<: *worker
    command: worker --host worker1 --tls /tls --metrics-port 9464 --seed worker1:17355,worker2:17355
  worker2:
    <<: *worker
    command: worker --host worker2 --tls /tls --metrics-port 9464 --seed worker1:17355,worker2:17355
    depends_on: [worker1]
  worker3:
    <<: *worker
    command: worker --host worker3 --tls /tls --metrics-port 9464 --seed worker1:17355,worker2:17355
    depends_on: [worker1]
  submit:
    <<: *host
    command: run --tls /tls --cluster worker1:17355 --workers 3 --json result.json job.sh
    depends_on: [worker1, worker2, worker3]
    working_dir: /work
    volumes: ["./tls:/tls:ro", ".:/work"]

networks:
  default:
    internal: true
