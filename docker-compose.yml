# The server set-up. Its settings go in a file .env beside this one: see docs/operating.md.
name: plausibly

x-product: &product
  build: .
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    DATABASE_URL: postgres://plausibly@postgres/plausibly
    PGPASSWORD: &database-password ${POSTGRES_PASSWORD:?put a random POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis
  volumes:
    - data:/data
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_healthy

x-checked: &checked
  interval: 30s
  timeout: 20s
  start_period: 60s

services:
  migrate:
    <<: *product
    command: [plausibly, migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *product
    command: [gunicorn, --config, "python:reviewapp.gunicorn"]
    ports:
      - "127.0.0.1:8000:8000"
    healthcheck:
      <<: *checked
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]

  worker:
    <<: *product
    # Between long jobs it takes short ones too, so that those go on if the short worker hangs.
    command: [plausibly, worker]
    healthcheck:
      <<: *checked
      test: [CMD, plausibly, worker, --queue, long, --check]

  short-worker:
    <<: *product
    command: [plausibly, worker, --queue, short, --concurrency, "2"]
    healthcheck:
      <<: *checked
      test: [CMD, plausibly, worker, --queue, short, --check]

  postgres:
    image: postgres:15
    restart: unless-stopped
    # A failed statement and its details can quote patients' values, so they stay out of the log.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    shm_size: 256mb
    environment:
      POSTGRES_USER: plausibly
      POSTGRES_PASSWORD: *database-password
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, plausibly]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only the ids of waiting jobs, which workers send again if they are lost.
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  postgres:
