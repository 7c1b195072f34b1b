# jmars on one host. docs/deploying.md says how to write the .env file that holds its two secrets.
name: jmars

x-jmars: &jmars
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  env_file:
    - path: .env # any other JMARS_* setting goes here
      required: false
  environment:
    JMARS_DATABASE_URL: postgresql://jmars@postgres:5432/jmars
    JMARS_REDIS_URL: redis://redis:6379/0
    JMARS_ADMIN_KEY: ${JMARS_ADMIN_KEY:?put a long random key in .env}
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?put a long random password in .env}
  volumes:
    - cache:/data # bundles and compiled kernels: safe to lose
  depends_on:
    migrate: { condition: service_completed_successfully }
    redis: { condition: service_healthy }

x-worker: &worker
  <<: *jmars
  healthcheck:
    test: [CMD, jmars, jobs, list, --limit, "1"]
    interval: 60s
    timeout: 20s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: jmars
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that initialises the volume listens on a socket alone.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, jmars]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds nothing that Postgres does not
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  migrate:
    <<: *jmars
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: { condition: service_healthy }

  api:
    <<: *jmars
    command: [serve, --host, 0.0.0.0, --port, "8000", --workers, "2"]
    ports:
      - ${API_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import http.client as h; c = h.HTTPConnection("127.0.0.1:8000"); c.request("GET", "/health/ready"); exit(c.getresponse().status != 200)
      interval: 10s
      timeout: 5s
      start_period: 3m # the first start compiles kernels

  training:
    <<: *worker
    command: [worker, --queue, training]

  fold-in:
    <<: *worker
    command: [worker, --queue, fold_in]

volumes:
  cache:
  postgres:
