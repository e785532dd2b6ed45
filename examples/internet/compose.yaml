# A tournament behind Caddy, which gives it HTTPS. Put cup.toml, and any roster or map, in a folder called
# event beside this file, readable by all. Write DOMAIN=race.example.org in a file called .env there too. Then:
#
#     docker compose up -d
#     docker compose logs game
#     docker compose exec game latehome-server admin --data /data status
#
# Both share the machine's network. Docker's own port forwarding can hide guests' addresses, which bans and
# limits go by.

name: latehome

services:
  game:
    build:
      context: ../..
      dockerfile: Containerfile
    command: >-
      tournament run /event/cup.toml --data /data
      --public-url https://${DOMAIN}/ --http 127.0.0.1:27412 --no-discovery
    network_mode: host
    volumes:
      - ./event:/event:ro
      - data:/data
    # Each browser takes an open file.
    ulimits:
      nofile: 65536
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    restart: unless-stopped

  caddy:
    image: docker.io/library/caddy:2
    environment:
      DOMAIN: ${DOMAIN:?write DOMAIN=race.example.org in a file called .env}
    network_mode: host
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  data:
  certificates:
