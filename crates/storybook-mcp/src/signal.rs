/// Ends when the process is asked to stop, for a server's graceful shutdown.
///
/// It listens from the call on, so that a signal right after the start is not fatal.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let (mut first, mut second) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    #[cfg(windows)]
    let (mut first, mut second) = {
        use tokio::signal::windows::{ctrl_c, ctrl_shutdown};
        (ctrl_shutdown()?, ctrl_c()?)
    };
    Ok(async move {
        tokio::select! {
            _ = first.recv() => {}
            _ = second.recv() => {}
        }
    })
}
