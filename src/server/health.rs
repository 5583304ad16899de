//! What health checks are told.

use std::time::Duration;

use tokio::time::{sleep, timeout};
use tonic_health::{ServingStatus, server::HealthReporter};

use crate::{
    runtime::Runtime,
    wire::pb::{
        admin_service_server, advisor_service_server, arena_service_server, env_service_server, game_service_server,
        profile_service_server,
    },
};

const PROBE_EVERY: Duration = Duration::from_secs(1);
/// The names that health checks may ask about, each with whether it needs to write. The empty one is the whole server.
const SERVICES: [(&str, bool); 7] = [
    ("", true),
    (game_service_server::SERVICE_NAME, true),
    (arena_service_server::SERVICE_NAME, true),
    (admin_service_server::SERVICE_NAME, true),
    (profile_service_server::SERVICE_NAME, true),
    (advisor_service_server::SERVICE_NAME, false),
    (env_service_server::SERVICE_NAME, false),
];

pub async fn report(health: &HealthReporter, is_serving: impl Fn(bool) -> bool) {
    for (service, writes) in SERVICES {
        let status = if is_serving(writes) { ServingStatus::Serving } else { ServingStatus::NotServing };
        health.set_service_status(service, status).await;
    }
}

/// Follows the database until the server starts to drain.
pub async fn follow(runtime: &Runtime, health: &HealthReporter) {
    let mut failing = runtime.store.failing();
    let following = async {
        while failing.wait_for(|&fails| fails).await.is_ok() {
            tracing::error!("the database cannot be written; health checks fail until it can");
            report(health, |writes| !writes).await;
            // A balancer sends an unhealthy server no more writes, so it tries its own.
            while timeout(PROBE_EVERY, failing.wait_for(|&fails| !fails)).await.is_err() {
                let _ = runtime.store.probe().await;
            }
            tracing::info!("the database can be written again");
            report(health, |_| true).await;
            sleep(PROBE_EVERY).await;
        }
        std::future::pending::<()>().await
    };
    runtime.stopping.run_until_cancelled(following).await;
    report(health, |_| false).await;
}
