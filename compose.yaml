# Tollbook with PostgreSQL. docs/reference.md says how to make the .env file that this needs.
services:
  tollbook:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:4000:4000
    environment:
      DATABASE_URL: postgresql://tollbook:${POSTGRES_PASSWORD:?Set it in .env}@postgres/tollbook
      TOLLBOOK_SECRET: ${TOLLBOOK_SECRET:?Set it in .env}
      TOLLBOOK_ADMIN_KEY: ${TOLLBOOK_ADMIN_KEY:?Set it in .env}
    depends_on:
      postgres:
        condition: service_healthy
    # Longer than the 8 seconds for which it waits for slow clients.
    stop_grace_period: 15s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: tollbook
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tollbook]
      interval: 2s
      retries: 30

volumes:
  postgres:
