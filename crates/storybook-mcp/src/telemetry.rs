//! OpenTelemetry spans and metrics over OTLP/HTTP. Nothing is sent unless an endpoint is set.

use std::{sync::OnceLock, time::Instant};

use http::request::Parts;
use opentelemetry::{
    KeyValue,
    metrics::{Histogram, MeterProvider},
    propagation::{Extractor, TextMapPropagator},
    trace::{Status, TracerProvider},
};
use opentelemetry_otlp::{ExporterBuildError, MetricExporter, SpanExporter};
use opentelemetry_sdk::{
    Resource, metrics::SdkMeterProvider, propagation::TraceContextPropagator,
    trace::SdkTracerProvider,
};
use tracing::{Level, Span, Subscriber};
use tracing_opentelemetry::OpenTelemetrySpanExt;
use tracing_subscriber::{Layer, filter::Targets, registry::LookupSpan};

const NAME: &str = "storybook-mcp";
const BUCKETS_IN_SECONDS: [f64; 12] =
    [0.0001, 0.0005, 0.001, 0.005, 0.01, 0.05, 0.1, 0.5, 1.0, 5.0, 30.0, 120.0];

static CALL_DURATION: OnceLock<Histogram<f64>> = OnceLock::new();

/// The exporters. Keep it until the process ends: dropping it sends what is left.
///
/// ```
/// use storybook_mcp::telemetry::Telemetry;
/// use tracing_subscriber::prelude::*;
///
/// let telemetry = Telemetry::from_env()?;
/// tracing_subscriber::registry().with(telemetry.layer()).init();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Telemetry {
    traces: Option<SdkTracerProvider>,
    metrics: Option<SdkMeterProvider>,
}

impl Telemetry {
    /// Exports to where the standard `OTEL_EXPORTER_OTLP_*ENDPOINT` variables point.
    /// Without them, or with `OTEL_SDK_DISABLED=true`, it does nothing. Call it outside any async runtime.
    pub fn from_env() -> Result<Self, ExporterBuildError> {
        let value = |name: &str| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let is_disabled =
            value("OTEL_SDK_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("true"));
        let is_wanted = |signal: &str| {
            let endpoint = value(&format!("OTEL_EXPORTER_OTLP_{signal}_ENDPOINT"))
                .or(value("OTEL_EXPORTER_OTLP_ENDPOINT"));
            !is_disabled
                && endpoint.is_some()
                && value(&format!("OTEL_{signal}_EXPORTER")).as_deref() != Some("none")
        };
        let resource = || {
            Resource::builder()
                .with_service_name(value("OTEL_SERVICE_NAME").unwrap_or(NAME.to_owned()))
                .build()
        };

        let mut telemetry = Self::default();
        if is_wanted("TRACES") {
            let exporter = SpanExporter::builder().with_http().build()?;
            telemetry.traces = Some(
                SdkTracerProvider::builder()
                    .with_resource(resource())
                    .with_batch_exporter(exporter)
                    .build(),
            );
        }
        if is_wanted("METRICS") {
            let exporter = MetricExporter::builder().with_http().build()?;
            let provider = SdkMeterProvider::builder()
                .with_resource(resource())
                .with_periodic_exporter(exporter)
                .build();
            let meter = provider.meter(NAME);
            CALL_DURATION.get_or_init(|| {
                meter
                    .f64_histogram("mcp.server.operation.duration")
                    .with_unit("s")
                    .with_boundaries(BUCKETS_IN_SECONDS.into())
                    .build()
            });
            telemetry.metrics = Some(provider);
        }
        Ok(telemetry)
    }

    /// The layer that turns this project's spans into OpenTelemetry's, when those are exported.
    pub fn layer<S: Subscriber + for<'a> LookupSpan<'a>>(&self) -> Option<impl Layer<S> + use<S>> {
        let ours = Targets::new().with_targets(
            ["storybook", "addon_mcp", "story_report", "design_hub", "self_host"]
                .map(|prefix| (prefix, Level::INFO)),
        );
        let tracer = self.traces.as_ref()?.tracer(NAME);
        Some(
            tracing_opentelemetry::layer()
                .with_tracer(tracer)
                .with_location(false)
                .with_threads(false)
                .with_filter(ours),
        )
    }

    /// Sends what is waiting, for hosts that freeze the process between requests.
    pub fn flush(&self) {
        let results = self
            .traces
            .iter()
            .map(SdkTracerProvider::force_flush)
            .chain(self.metrics.iter().map(SdkMeterProvider::force_flush));
        results
            .filter_map(Result::err)
            .for_each(|error| tracing::warn!(%error, "telemetry was not delivered"));
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        self.flush();
    }
}

/// One tool call, as it is traced and measured.
pub(crate) struct ToolCall<'a> {
    span: &'a Span,
    tool: &'a str,
    started: Instant,
}

impl<'a> ToolCall<'a> {
    pub(crate) fn start(span: &'a Span, tool: &'a str, request: &Parts) -> Self {
        if !span.is_disabled() && request.headers.contains_key("traceparent") {
            // This fails only when no layer exports spans, and then there is nothing to link.
            let _ = span.set_parent(TraceContextPropagator::new().extract(&Headers(request)));
        }
        Self { span, tool, started: Instant::now() }
    }

    pub(crate) fn end(self, is_error: bool) {
        if is_error {
            self.span.set_status(Status::error("tool_error"));
        }
        if let Some(duration) = CALL_DURATION.get() {
            let mut attributes = vec![
                KeyValue::new("mcp.method.name", "tools/call"),
                KeyValue::new("gen_ai.tool.name", self.tool.to_owned()),
            ];
            attributes.extend(is_error.then(|| KeyValue::new("error.type", "tool_error")));
            duration.record(self.started.elapsed().as_secs_f64(), &attributes);
        }
    }
}

struct Headers<'a>(&'a Parts);

impl Extractor for Headers<'_> {
    fn get(&self, key: &str) -> Option<&str> {
        self.0.headers.get(key)?.to_str().ok()
    }

    fn keys(&self) -> Vec<&str> {
        self.0.headers.keys().map(http::HeaderName::as_str).collect()
    }
}
