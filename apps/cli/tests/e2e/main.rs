//! The real binary, driven as users and their clients drive it.

mod browser;
mod commands;
mod design;
mod docs;
mod http;
mod links;
mod s3;
mod scenarios;
mod sdk_clients;
mod support;
mod telemetry;
mod toolsets;
