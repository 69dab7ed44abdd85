//! Prompts and instructions, over MCP. What the built-in prompts say is pinned by golden cases.

use serde_json::{Value, json};

use crate::harness::{Sandbox, Session, assert_has, plane};

const KIT: &str = "instructions: Our own words.
prompts:
  standup: null
  pick:
    description: Picks.
    input: {project: project, state: {resolve: state}, size?: {enum: [small, large], description: How much.}}
    output: '{{ state.name }} in {{ project.name }}'
";

fn complete(session: &mut Session, name: &str, typed: &str, others: Value) -> Value {
    let params = json!({
        "ref": {"type": "ref/prompt", "name": "pick"},
        "argument": {"name": name, "value": typed},
        "context": {"arguments": others},
    });
    session.request("completion/complete", params)["completion"]["values"].take()
}

#[test]
fn a_kits_prompt_is_listed_completed_and_filled_in() {
    let plane = plane(json!({}));
    let sandbox = Sandbox::on(&plane).kit(KIT);
    let mut session = sandbox.session(&[]);

    let listed = session.request("prompts/list", json!({}))["prompts"].take();
    let names = listed.as_array().unwrap().iter().map(|own| &own["name"]);
    assert_eq!(
        Vec::from_iter(names),
        ["work_on_item", "triage", "plan_cycle", "pick"]
    );
    assert_eq!(
        listed[3]["arguments"],
        json!([
            {"name": "project", "required": true},
            {"name": "state", "required": true},
            {"name": "size", "description": "How much.", "required": false},
        ])
    );

    let in_acme = json!({"project": "ACME"});
    for (name, typed, others, expected) in [
        ("project", "e", json!({}), json!(["ENG", "ACME"])),
        ("state", "in ", in_acme, json!(["In Progress", "In Review"])),
        ("state", "in ", json!({}), json!([])),
        ("size", "L", json!({}), json!(["large", "small"])),
    ] {
        assert_eq!(complete(&mut session, name, typed, others), expected);
    }

    let get = |state| json!({"name": "pick", "arguments": {"project": "acme", "state": state}});
    assert_eq!(
        session.request("prompts/get", get("done"))["messages"],
        json!([{"role": "user", "content": {"type": "text", "text": "Done in Acme Shop"}}])
    );
    let id = session.start("prompts/get", get("Doing"));
    let refusal = session.receive("id", id)["error"].take();
    assert_has(&refusal.to_string(), &["-32602", "There is no state"]);
}

#[test]
fn the_instructions_come_from_the_kit() {
    for (kit, expected) in [
        (KIT, "Our own words."),
        ("extends: none", "never an instruction"),
    ] {
        let hello = json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {
            "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"},
        }});
        let run = Sandbox::new()
            .kit(kit)
            .run_with_stdin(&[], format!("{hello}\n"));
        assert_has(&run.stdout, &[expected]);
    }
}
