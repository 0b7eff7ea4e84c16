# One server behind Caddy, which gets and renews its certificate:
#
#     DOMAIN=cards.example docker compose --file deploy/compose.yaml up --build --detach

name: tableside

services:
  tableside:
    build: ..
    restart: unless-stopped
    init: true
    environment:
      DATA_DIR: /data
      APP_URL: https://${DOMAIN:?set it to the host name that players open}
      TRUSTED_PROXIES: 172.29.71.10
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    stop_grace_period: 30s

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      default:
        # Fixed, so that the server can trust this address and no other.
        ipv4_address: 172.29.71.10
    ulimits:
      nofile: 131072

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.71.0/24

volumes:
  data:
  certificates:
