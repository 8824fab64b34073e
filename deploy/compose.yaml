# Two replicas on PostgreSQL, at 127.0.0.1:50051 and 127.0.0.1:50052. See docs/operating.md.
name: nimatron

x-replica: &replica
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    NIMATRON_DATABASE: postgres://nimatron:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres:5432/nimatron
    NIMATRON_API_KEYS: ${NIMATRON_API_KEYS:?set it to an entry from nimatron-server new-key}
    NIMATRON_MAX_REQUESTS_PER_SECOND: "2000"
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 2g
  stop_grace_period: 20s
  restart: unless-stopped

services:
  replica-1:
    <<: *replica
    ports: ["127.0.0.1:50051:50051"]

  replica-2:
    <<: *replica
    ports: ["127.0.0.1:50052:50051"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: nimatron
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["games:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, because the image's first-run setup answers on the Unix socket alone.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, nimatron]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  games:
