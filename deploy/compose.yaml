# The scheduler, and a web server for its site: docker compose -f deploy/compose.yaml up -d
name: ratings

x-confined: &confined
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local

services:
  ratings:
    <<: *confined
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    init: true
    # Settings as RATINGS_SECTION__KEY lines, which keeps them out of the volume that is shared.
    env_file:
      - path: ratings.env
        required: false
    volumes:
      - home:/data
    healthcheck:
      test: [CMD, ratings, status]
      interval: 10m
      timeout: 1m
      start_period: 1h

  web:
    <<: *confined
    image: nginxinc/nginx-unprivileged:stable-alpine
    depends_on: [ratings]
    ports:
      - "8080:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      # The whole home, because `site` is a link that moves each night and a mount of it would not.
      # This server runs as another user, so it cannot open private/ or outbox/.
      - home:/data:ro,nocopy

volumes:
  home:
