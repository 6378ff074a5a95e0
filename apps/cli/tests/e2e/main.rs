//! The real binary, driven as users and their clients drive it.

mod browser;
mod checks;
mod commands;
mod composition;
mod design;
mod docs;
mod doctor;
mod http;
mod init;
mod links;
mod npm_addon;
mod project;
mod publishing;
mod s3;
mod scenarios;
mod sdk_clients;
mod support;
mod telemetry;
mod toolsets;

const BINARY: &str = env!("CARGO_BIN_EXE_storybook-mcp");
