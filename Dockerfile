FROM rust:1.100-slim-bookworm AS build
WORKDIR /build

# The dependencies get a layer of their own, built against empty sources, so that an edit to the
# snake does not rebuild them. The manifest names the benches, so those must exist too.
COPY Cargo.toml Cargo.lock ./
RUN mkdir src benches \
    && touch src/lib.rs benches/engine.rs benches/load.rs \
    && cargo build --release --locked --lib

COPY src src
RUN touch src/lib.rs && cargo build --release --locked --bin goldtail

FROM debian:bookworm-slim
COPY --from=build /build/target/release/goldtail /usr/local/bin/goldtail
ENV HOST=0.0.0.0 PORT=8080
EXPOSE 8080
USER nobody
CMD ["/usr/local/bin/goldtail", "serve"]
