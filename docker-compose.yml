# Needs a .env file with POSTGRES_PASSWORD and SEMFEED_SECRET_KEY. See docs/deploying.md.
name: semfeed

x-app: &app
  build: .
  env_file: [{ path: .env, required: false }]
  environment:
    DATABASE_URL: postgresql://semfeed:${POSTGRES_PASSWORD:?set it in .env}@postgres/semfeed
    REDIS_URL: redis://redis:6379/0
    SEMFEED_SECRET_KEY: ${SEMFEED_SECRET_KEY:?set it in .env}
  volumes:
    - cache:/home/semfeed/.cache
    - site:/home/semfeed/site

x-service: &service
  <<: *app
  restart: unless-stopped
  depends_on:
    prepare: { condition: service_completed_successfully }

x-worker-health: &worker-health
  interval: 60s
  timeout: 30s
  start_period: 60s

services:
  postgres:
    image: pgvector/pgvector:pg18
    command: >-
      postgres -c max_connections=200 -c shared_buffers=512MB -c work_mem=16MB
      -c maintenance_work_mem=512MB -c max_wal_size=2GB -c random_page_cost=1.1
      -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 1gb
    restart: unless-stopped
    environment:
      POSTGRES_USER: semfeed
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=semfeed]
      interval: 3s
      retries: 20

  redis:
    image: redis:8
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s
      retries: 20

  # Migrates, loads the sample catalog, and prints the link that creates the admin.
  prepare:
    <<: *app
    command: [prepare_site]
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }

  web:
    <<: *service
    command: [service, web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 60s

  worker:
    <<: *service
    command: [service, models]
    healthcheck:
      <<: *worker-health
      test: [CMD-SHELL, "celery --app semfeed.celery inspect ping -d models@$$(hostname)"]

  encoder:
    <<: *service
    command: [service, encoder]
    healthcheck:
      <<: *worker-health
      test: [CMD-SHELL, "celery --app semfeed.celery inspect ping -d encoder@$$(hostname)"]

  io:
    <<: *service
    command: [service, io]
    healthcheck:
      <<: *worker-health
      test: [CMD-SHELL, "celery --app semfeed.celery inspect ping -d io@$$(hostname)"]

  scheduler:
    <<: *service
    command: [service, scheduler]

volumes:
  postgres:
  cache:
  site:
