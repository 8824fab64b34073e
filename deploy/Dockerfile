# From the repository's root: docker build -f deploy/Dockerfile -t nimatron-server:0.2.0 .

FROM rust:1.95-trixie AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/src/target \
    cargo build --release --locked -p nimatron-server \
    && mkdir -p /out/data \
    && cp target/release/nimatron-server /out/

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /out/nimatron-server /usr/local/bin/
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
VOLUME /data
# The server refuses this address until it is given NIMATRON_API_KEYS or NIMATRON_ALLOW_ANONYMOUS.
ENV NIMATRON_LISTEN=0.0.0.0:50051 \
    NIMATRON_METRICS_LISTEN=0.0.0.0:9464 \
    NIMATRON_DATABASE=sqlite:/data/nimatron.db \
    NIMATRON_LOG_FORMAT=json
EXPOSE 50051 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["/usr/local/bin/nimatron-server", "health"]
ENTRYPOINT ["/usr/local/bin/nimatron-server"]
