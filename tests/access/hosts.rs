use hanabi_arena::wire::pb::{ListAgentsRequest, advisor_service_client::AdvisorServiceClient};
use tonic::Code;

use crate::{harness::*, support::*};

#[tokio::test]
async fn only_the_servers_own_names_and_pages_are_answered() {
    let server = serve("--allow-host https://Hanabi.test/").await;
    let own_page = format!("origin: http://{}", server.address);
    let cases: [(&[&str], bool); 12] = [
        (&[], true),
        (&[&own_page], true),
        (&["host: LOCALHOST:9", "origin: http://localhost:9"], true),
        (&["host: [::1]:9"], true),
        (&["host: hanabi.test", "origin: https://hanabi.test"], true),
        (&["origin: https://hanabi.test"], true),
        (&["origin: https://other.test"], false),
        (&["origin: http://127.0.0.1:1"], false),
        (&["origin: null"], false),
        (&["host: other.test", "origin: http://other.test"], false),
        (&["host: localhost.other.test"], false),
        (&["origin: https://hanabi.test.other.test"], false),
    ];
    for (headers, allowed) in cases {
        for start in ["POST /hanabi.v1.AdvisorService/ListAgents", "GET /metrics"] {
            let reply = http(&server, start, headers);
            assert!(reply.starts_with(if allowed { "HTTP/1.1 200" } else { "HTTP/1.1 403" }), "{headers:?}: {reply}");
        }
    }
}

#[tokio::test]
async fn a_grpc_client_that_uses_an_unknown_name_is_told_the_flag() {
    let server = serve("").await;
    let mut named = AdvisorServiceClient::new(
        tonic::transport::Endpoint::from_shared(format!("http://{}", server.address))
            .unwrap()
            .origin("http://other.test".parse().unwrap())
            .connect_lazy(),
    );
    let refused = named.list_agents(ListAgentsRequest {}).await;
    assert!(refused.as_ref().is_err_and(|status| status.message().contains("--allow-host")));
    assert_refused(refused, Code::PermissionDenied, "HOST_FORBIDDEN");
}
