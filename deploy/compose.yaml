# Scorekeeper behind Caddy, on Linux. The settings are in .env: see docs/hosting.md.
name: scorekeeper

x-both: &both
  restart: unless-stopped
  # On a network of Docker's own, all visitors over IPv6 could seem to have one address, and would
  # then share one allowance of wrong passwords.
  network_mode: host
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # which deletes old logs, as the default does not

services:
  scorekeeper:
    <<: *both
    build: ..
    init: true
    env_file: .env
    environment:
      SCOREKEEPER_HOST: 127.0.0.1
      SCOREKEEPER_TRUSTED_PROXIES: "1"
      SCOREKEEPER_PUBLIC_URL: https://${DOMAIN:?Fill it in, in deploy/.env}
    volumes:
      - data:/data
      # On the disk and not in memory, since large imports wait here.
      - /tmp

  caddy:
    <<: *both
    image: caddy:2
    cap_add: [NET_BIND_SERVICE]
    environment:
      DOMAIN: ${DOMAIN}
      SCOREKEEPER_PORT: ${SCOREKEEPER_PORT:-8000}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro,z
      - certificates:/data
    tmpfs: [/config]

volumes:
  data:
  certificates:
