//! A web link stands for a key only if it leads to this Plane.

use plane_mcp::engine::Caller;
use serde_json::json;

use crate::rig::{admin, call, engine};

/// Without a key nothing is sent, so the error shows how far the call got.
async fn error(base_url: &str, link: &str) -> String {
    let caller = Caller {
        key: None,
        ..admin()
    };
    let args = json!({"key": format!("{link}/acme/browse/ACME-130/"), "priority": "low"});
    call(&engine(base_url, ""), caller, "plane_update_issue", args)
        .await
        .text
}

#[tokio::test]
async fn a_link_to_another_host_is_refused() {
    let text = error("https://plane.example.test", "https://staging.example.test").await;
    assert!(
        text.starts_with("That link is to staging.example.test"),
        "{text}"
    );
    assert!(text.contains("send the key ACME-130."), "{text}");
}

#[tokio::test]
async fn a_link_passes_if_its_host_may_be_this_plane() {
    for (base_url, link) in [
        (
            "https://plane.example.test:8443/sub",
            "http://Plane.example.test/sub",
        ),
        ("https://api.plane.so", "https://app.plane.so"),
        ("http://api:8000", "https://plane.example.test"),
        ("http://127.0.0.1:8000", "https://plane.example.test"),
    ] {
        let text = error(base_url, link).await;
        assert!(text.starts_with("No API key is set."), "{base_url}: {text}");
    }
}
