# From the repository's root: docker build --file apps/self-host/Dockerfile --tag storybook-mcp-self-host .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --locked --release --package storybook-mcp-self-host

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /source/target/release/storybook-mcp-self-host /
ENV STORYBOOK_MCP_HOST=0.0.0.0
EXPOSE 6007
USER 65532
ENTRYPOINT ["/storybook-mcp-self-host"]
