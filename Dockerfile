# The server alone, with no graphics or sound code. See docs/hosts/docker.md.

FROM rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --no-default-features -p arcade

FROM debian:bookworm-slim
# curl is for the health check. A new volume takes its owner from /data.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin arcade \
    && install -d -o arcade -g arcade -m 700 /data
COPY --from=build /src/target/release/arcade /usr/local/bin/arcade
COPY LICENSE-* /usr/share/doc/arcade/
ENV ARCADE_DATA_DIR=/data ARCADE_LISTEN=0.0.0.0:7878
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 7878
HEALTHCHECK CMD ["curl", "--fail", "--silent", "--show-error", "--noproxy", "*", "http://127.0.0.1:7878/healthz"]
ENTRYPOINT ["arcade"]
CMD ["serve"]
