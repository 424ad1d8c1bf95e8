# Put POSTGRES_PASSWORD and RETOLD_SECRET_KEY in .env first: see docs/deployment.md.

x-retold: &retold
  build:
    context: .
    args:
      EXTRAS: ${RETOLD_EXTRAS:-}
  restart: unless-stopped
  init: true
  environment:
    DATABASE_URL: postgresql://retold:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/retold
    REDIS_URL: redis://redis:6379/0
    RETOLD_SECRET_KEY: ${RETOLD_SECRET_KEY:?set it in .env}
    RETOLD_BASE_URL: ${RETOLD_BASE_URL:-http://127.0.0.1:8000}
    RETOLD_DATA_DIR: /data
    RETOLD_MEANING_MODEL: ${RETOLD_MEANING_MODEL:-}
    EMAIL_URL: ${EMAIL_URL:-}
    RETOLD_OUTBOUND_ALLOW: ${RETOLD_OUTBOUND_ALLOW:-}
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

services:
  web:
    <<: *retold
    command: [retold, serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - 127.0.0.1:8000:8000 # other machines come through the proxy
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import os, urllib.parse as p, urllib.request as r;
          path = p.urlsplit(os.environ['RETOLD_BASE_URL']).path.rstrip('/');
          r.urlopen('http://127.0.0.1:8000' + path + '/healthz', timeout=8)
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *retold
    command: [retold, worker, --heartbeat, /tmp/heartbeat]
    healthcheck:
      test: [CMD, python, -c, "import os, time; exit(time.time() - os.path.getmtime('/tmp/heartbeat') > 120)"]
      interval: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: retold
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, which the image opens only once the database exists.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, retold]
      interval: 5s
      retries: 12

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --port, "6379", --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s
      retries: 12

  proxy:
    image: caddy:2
    profiles: [https]
    restart: unless-stopped
    command: [sh, /etc/caddy/caddy.sh]
    environment:
      RETOLD_BASE_URL: ${RETOLD_BASE_URL:-http://127.0.0.1:8000}
      RETOLD_UPSTREAM: web:8000
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - ./deploy/caddy.sh:/etc/caddy/caddy.sh:ro
      - certificates:/data
    depends_on:
      web:
        condition: service_healthy

volumes:
  certificates:
  data:
  postgres:
  redis:
