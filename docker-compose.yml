# An Arcade server. Settings go in a file named .env beside this one. See docs/hosts/docker.md.

name: arcade

services:
  arcade: &server
    build: .
    restart: unless-stopped
    ports:
      - "${ARCADE_PUBLISH:-7878}:7878"
    env_file:
      - path: .env
        required: false
    environment:
      # A name with no value is passed only if it is set, where "${NAME}" would pass "".
      ARCADE_PUBLIC_URL:
      ARCADE_LOG:
      # Caddy alone. The whole subnet would take in the gateway, which outside traffic can come from.
      ARCADE_TRUSTED_PROXY: ${ARCADE_TRUSTED_PROXY:-172.30.78.2}
    volumes:
      - data:/data
    healthcheck:
      test: [CMD, curl, --fail, --silent, --show-error, --noproxy, "*", "http://127.0.0.1:7878/healthz"]
      interval: 10s
      timeout: 5s
      start_period: 30s
    # The server takes up to 10 s to store the games in progress.
    stop_grace_period: 15s
    ulimits: &open-files
      nofile: 65536
    logging: &rotated-logs
      driver: local
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  caddy:
    profiles: [tls]
    image: caddy:2
    restart: unless-stopped
    depends_on:
      arcade:
        condition: service_healthy
    ports: ["80:80", "443:443"]
    environment:
      ARCADE_PUBLIC_URL: ${ARCADE_PUBLIC_URL:-https://localhost}
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.30.78.2
    ulimits: *open-files
    logging: *rotated-logs

  # The "nodes" profile: `docker compose up -d nodes` starts these four, and neither of the above.
  nodes:
    profiles: [nodes]
    image: caddy:2
    restart: unless-stopped
    depends_on: [node-1, node-2]
    ports: ["80:80", "443:443"]
    environment:
      NODE_1_URL: &node-1-url ${NODE_1_URL:-https://one.arcade.localhost}
      NODE_2_URL: &node-2-url ${NODE_2_URL:-https://two.arcade.localhost}
    volumes:
      - ./deploy/nodes.Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        ipv4_address: 172.30.78.2
    ulimits: *open-files
    logging: *rotated-logs

  node-1: &node
    <<: *server
    profiles: [nodes]
    depends_on:
      postgres:
        condition: service_healthy
    ports: []
    environment: &node-environment
      ARCADE_PUBLIC_URL: *node-1-url
      ARCADE_REGION: ${ARCADE_REGION:-home}
      # The database has no certificate, and only these containers can reach it.
      ARCADE_DATABASE_URL: postgres://arcade@postgres/arcade?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:-}
      ARCADE_TRUSTED_PROXY: 172.30.78.2
    volumes:
      - node-1:/data

  node-2:
    <<: *node
    environment:
      <<: *node-environment
      ARCADE_PUBLIC_URL: *node-2-url
    volumes:
      - node-2:/data

  postgres:
    profiles: [nodes]
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: arcade
      # With none, the image refuses to start, and says so.
      POSTGRES_PASSWORD:
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a server that has only a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, arcade]
      interval: 5s
      start_period: 30s
    shm_size: 256m
    logging: *rotated-logs

networks:
  default:
    ipam:
      config:
        # Addresses are handed out from the upper half, so no other container gets Caddy's.
        - subnet: 172.30.78.0/24
          ip_range: 172.30.78.128/25
          gateway: 172.30.78.1

volumes:
  data:
  certificates:
  node-1:
  node-2:
  postgres:
