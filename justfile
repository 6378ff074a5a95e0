# An index of the tasks. The work is in xtask/ and in the tools themselves.

_list:
    @just --list --unsorted

# Build the release binary
build:
    cargo build --release

# Formatting, lints, types, licences and generated docs
check:
    cargo xtask check

# Format the Rust code
format:
    cargo fmt --all

# Every check and test, or only the tests whose name holds FILTER
test *filter:
    cargo xtask test {{ filter }}

# Fuzz every reader, or only TARGETS
fuzz *targets:
    cargo xtask fuzz {{ targets }}

# Serve the example project
dev:
    cargo run -- serve --source apps/internal-storybook

# Run the example's Storybook
storybook:
    cargo xtask exec npm run --prefix apps/internal-storybook storybook

# Open the MCP Inspector on the example
inspect:
    cargo build
    cargo xtask exec npx --yes @modelcontextprotocol/inspector -- target/debug/storybook-mcp stdio --source apps/internal-storybook

# Measure beside the peers; `just bench --help` lists the benchmarks
bench *arguments:
    cargo xtask bench {{ arguments }}
