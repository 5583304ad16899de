//! Prometheus metrics. Every label comes from a fixed list, so no caller can add to them.

use std::{collections::HashMap, sync::Arc};

use prometheus_client::{
    encoding::text::encode,
    metrics::{
        counter::Counter,
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use prost::Message;
use prost_types::FileDescriptorSet;

use crate::{
    runtime::{Quotas, Runtime},
    wire::DESCRIPTORS,
};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type Labels<const N: usize> = [(&'static str, String); N];
type GaugeSource = fn(&Quotas) -> usize;

const GAUGES: [(&str, &str, GaugeSource); 8] = [
    ("custom_variants", "Custom variants that calls have brought in", |held| held.custom_variants.total()),
    ("open_games", "Games that are not over", |held| held.games.total()),
    ("env_readers", "Seats in environments that read their partners", |held| held.env_readers.total()),
    ("env_games", "Games in environments", |held| held.env_games.total()),
    ("open_tournaments", "Tournaments that are not over", |held| held.tournaments.total()),
    ("bot_connections", "Connected bots", |held| held.bot_connections.total()),
    ("open_streams", "Watches and exports", |held| held.streams.total()),
    ("waiting_bytes", "Memory set aside for large calls", |held| held.waiting_bytes.total()),
];

pub struct MethodMetrics {
    pub name: String,
    calls: Counter,
    seconds: Histogram,
}

pub struct Metrics {
    runtime: Arc<Runtime>,
    registry: Registry,
    gauges: [Gauge; GAUGES.len()],
    refusals: Family<Labels<2>, Counter>,
    /// By path.
    methods: HashMap<String, MethodMetrics>,
    other: MethodMetrics,
}

impl Metrics {
    pub fn new(runtime: Arc<Runtime>) -> anyhow::Result<Self> {
        let (calls, refusals) = (Family::<Labels<1>, Counter>::default(), Family::default());
        let buckets: fn() -> Histogram = || Histogram::new(exponential_buckets(0.00025, 4.0, 9));
        let seconds = Family::<Labels<1>, Histogram>::new_with_constructor(buckets);
        let method = |name: &str| {
            let labels = [("method", name.to_owned())];
            let (calls, seconds) = (calls.get_or_create_owned(&labels), seconds.get_or_create_owned(&labels));
            MethodMetrics { name: name.to_owned(), calls, seconds }
        };
        let (mut methods, other) = (HashMap::new(), method("other"));
        for file in FileDescriptorSet::decode(DESCRIPTORS)?.file {
            for service in &file.service {
                let path = |name: &str| format!("/{}.{}/{name}", file.package(), service.name());
                methods.extend(service.method.iter().map(|it| (path(it.name()), method(it.name()))));
            }
        }
        let mut registry = Registry::with_prefix("hanabi");
        registry.register("calls", "Calls answered", calls);
        registry.register("refusals", "Calls refused", refusals.clone());
        registry.register("call_seconds", "Time until a reply, or the start of a stream", seconds);
        let gauges = GAUGES.map(|(name, help, _)| {
            let gauge = Gauge::default();
            registry.register(name, help, gauge.clone());
            gauge
        });
        Ok(Self { runtime, registry, gauges, refusals, methods, other })
    }

    pub fn method(&self, path: &str) -> &MethodMetrics {
        self.methods.get(path).unwrap_or(&self.other)
    }

    pub fn record(&self, method: &MethodMetrics, refusal: Option<&str>, seconds: f64) {
        method.calls.inc();
        method.seconds.observe(seconds);
        if let Some(reason) = refusal {
            self.refusals.get_or_create(&[("method", method.name.clone()), ("reason", reason.to_owned())]).inc();
        }
    }

    pub fn text(&self) -> String {
        for (gauge, (.., reading)) in self.gauges.iter().zip(GAUGES) {
            gauge.set(reading(&self.runtime.quotas) as i64);
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = encode(&mut text, &self.registry);
        text
    }
}
