# `plane-mcp http` in a container. See docs/hosting.md.
FROM docker.io/library/rust:1.100-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --profile dist && mkdir /data

# It has the C library and the certificate authorities, and no shell.
FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/dist/plane-mcp /usr/local/bin/plane-mcp
COPY --from=build --chown=nonroot:nonroot /data /data
ENV PLANE_STORE=/data/store.sqlite XDG_CACHE_HOME=/data/cache
VOLUME /data
EXPOSE 3766
ENTRYPOINT ["plane-mcp"]
CMD ["http", "--listen", "0.0.0.0:3766"]
