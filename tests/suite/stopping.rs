//! However a call is stopped, no new write starts, and a started one and its repair finish.

use plane_mcp::demo::{self, Demo};
use serde_json::{Value, json};

use crate::harness::{
    FRONT_KIT, RUNTIME, Sandbox, assert_has, await_request, plane, slow_plane, text_of, writes,
};
use crate::hosted::{ADMIN, Hosted, send};

/// A Plane that takes a while over the first write. A request is logged as it arrives.
fn slow_to_write(delay_ms: u64) -> Demo {
    let slow =
        ["PATCH", "POST"].map(|method| json!({"method": method, "delay_ms": delay_ms, "times": 1}));
    plane(json!({"replies": slow}))
}

fn await_write(plane: &Demo) {
    let start = std::time::Instant::now();
    while writes(plane).is_empty() {
        assert!(start.elapsed() < crate::harness::PATIENCE, "no write");
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
}

/// A call, and the bodies of the writes that must follow its first when it is stopped during that one.
fn cases() -> [(&'static str, Value, Vec<Value>); 2] {
    let batch = json!({"project": "ACME", "items": [{"title": "One"}, {"title": "Two"}]});
    // Plane drops a guest, and with her the whole list.
    let wipe = json!({"key": "ENG-1", "assignees": ["gita"]});
    let put_back = json!({"assignees": [demo::id("samuel")]});
    [
        ("plane_create_issues", batch, vec![]),
        ("plane_update_issue", wipe, vec![put_back]),
    ]
}

fn bodies(plane: &Demo) -> Vec<Value> {
    let sent = writes(plane).into_iter();
    sent.map(|write| write.body.unwrap()).collect()
}

#[test]
fn the_end_of_input_stops_a_call_after_its_write_and_repair() {
    for (tool, args, later) in cases() {
        // Longer than the five seconds for which rmcp would wait.
        let plane = slow_to_write(if later.is_empty() { 2500 } else { 5500 });
        let sandbox = Sandbox::on(&plane);
        let mut session = sandbox.session(&[]);
        let id = session.start("tools/call", json!({"name": tool, "arguments": args}));
        await_write(&plane);
        assert_eq!(session.process.finish(), Some(0));
        assert_eq!(bodies(&plane), later);
        session.result(id);
    }
}

#[test]
fn a_read_sent_just_before_the_end_of_input_is_answered() {
    let plane = slow_plane();
    let sandbox = Sandbox::on(&plane);
    let mut session = sandbox.session(&[]);
    let id = session.start("tools/call", json!({"name": "plane_list_projects"}));
    assert_eq!(session.process.finish(), Some(0));
    assert_has(text_of(&session.result(id), false), &["ACME"]);
}

#[cfg(unix)]
#[test]
fn sigterm_on_stdio_stops_a_call_after_its_write_and_repair() {
    for (tool, args, later) in cases() {
        let plane = slow_to_write(2500);
        let sandbox = Sandbox::on(&plane);
        let mut session = sandbox.session(&[]);
        let id = session.start("tools/call", json!({"name": tool, "arguments": args}));
        await_write(&plane);
        session.process.signal("TERM");
        assert_eq!(session.process.wait(), Some(0));
        assert_eq!(bodies(&plane), later);
        session.result(id);
    }
}

#[cfg(unix)]
#[test]
fn sigterm_over_http_stops_a_call_after_its_write_and_repair_even_if_its_client_has_gone() {
    for (tool, args, later) in cases() {
        let plane = slow_to_write(2500);
        let sandbox = Sandbox::on(&plane);
        let mut server = Hosted::start(&sandbox, &[]);
        let call = RUNTIME.spawn(server.call(&[ADMIN], tool, args));
        await_write(&plane);
        if !later.is_empty() {
            call.abort();
        }
        server.process.signal("TERM");
        assert_eq!(server.process.wait(), Some(0));
        assert_eq!(bodies(&plane), later);
        if later.is_empty() {
            let reply = RUNTIME.block_on(call).unwrap().to_string();
            assert_has(&reply, &["ACME-138", "item 2 not attempted"]);
        }
    }
}

#[cfg(unix)]
#[test]
fn sigterm_over_http_lets_a_read_finish_and_ends_subscriptions() {
    let plane = slow_plane();
    let sandbox = Sandbox::on(&plane);
    let mut server = Hosted::start(&sandbox, &[]);
    let _stream = server.listen();
    let call = RUNTIME.spawn(server.call(&[ADMIN], "plane_list_projects", json!({})));
    await_request(&plane, "/projects/");
    server.process.signal("TERM");
    assert_has(text_of(&RUNTIME.block_on(call).unwrap(), false), &["ACME"]);
    assert_eq!(server.process.wait(), Some(0));
    let log = server.process.stderr.rest();
    assert!(
        !log.contains("still open") && !log.contains(demo::KEY),
        "{log}"
    );
}

fn open_session(server: &Hosted) -> String {
    let client = json!({"name": "suite", "version": "1"});
    let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client});
    let answer = send(server.post(&[ADMIN], "initialize", params));
    answer.header("mcp-session-id").to_owned()
}

#[test]
fn over_http_only_its_own_caller_and_session_can_cancel_a_call() {
    for is_own in [true, false] {
        let plane = slow_plane();
        let sandbox = Sandbox::on(&plane).kit(FRONT_KIT);
        let server = Hosted::start(&sandbox, &[]);
        let (own, other) = (open_session(&server), open_session(&server));
        let (own, other) = (("mcp-session-id", &*own), ("mcp-session-id", &*other));
        let call = RUNTIME.spawn(server.call(&[ADMIN, own], "plane_slow_write", json!({})));
        await_request(&plane, "/projects/");
        let senders = match is_own {
            true => vec![vec![ADMIN, own]],
            false => vec![
                vec![ADMIN, other],
                vec![ADMIN],
                vec![("x-api-key", "demo-jose"), own],
            ],
        };
        for headers in senders {
            let cancel = server.post(&headers, "notifications/cancelled", json!({"requestId": 1}));
            assert_eq!(send(cancel).status, 202);
        }
        text_of(&RUNTIME.block_on(call).unwrap(), is_own);
        assert_eq!(writes(&plane).len(), usize::from(!is_own));
    }
}
