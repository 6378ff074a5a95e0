//! A replica behind a load balancer.

use std::time::Duration;

use anyhow::Context;
use axum::serve::ListenerExt;
use futures::FutureExt;
use tokio::{net::TcpListener, time::sleep};

use crate::{Settings, routes::Host};

pub(crate) async fn run(settings: Settings) -> anyhow::Result<()> {
    let host = Host::new(&settings, !settings.host.is_loopback())?;
    let app = host.router();
    let signal = storybook_mcp::stop_signal()?;
    let drained = async move {
        signal.await;
        host.drain();
        sleep(Duration::from_secs(settings.drain_seconds.into())).await;
    }
    .shared();

    let listener = TcpListener::bind((settings.host, settings.port))
        .await
        .with_context(|| format!("Cannot listen on port {} of {}", settings.port, settings.host))?;
    eprintln!("Serving MCP at http://{}/mcp", listener.local_addr()?);
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    // No request outlasts its timeout; a connection that never finishes its headers would.
    let overdue =
        drained.clone().then(|()| sleep(Duration::from_secs(settings.timeout_seconds.into())));
    tokio::select! {
        served = axum::serve(listener, app).with_graceful_shutdown(drained) => served?,
        () = overdue => tracing::warn!("stopped with connections still open"),
    }
    Ok(())
}
