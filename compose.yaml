# plane-mcp on the machine that runs Plane. See docs/hosting.md.
services:
  plane-mcp:
    build: .
    restart: unless-stopped
    environment:
      PLANE_BASE_URL: ${PLANE_BASE_URL:?the address at which people open Plane}
      PLANE_PUBLIC_URL: ${PLANE_PUBLIC_URL:?the address at which clients reach this server}
      PLANE_WORKSPACE: ${PLANE_WORKSPACE:-}
    # For a TLS proxy on this machine. One in Plane's network can use http://plane-mcp:3766.
    ports: ["127.0.0.1:3766:3766"]
    networks: [plane]
    volumes: ["store:/data"]
    read_only: true
    # A write that has started must be able to finish.
    stop_grace_period: 60s

networks:
  plane:
    external: true
    name: ${PLANE_NETWORK:-plane-app_default}

volumes:
  store:
