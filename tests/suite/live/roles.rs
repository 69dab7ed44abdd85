//! What Plane drops or ignores because of someone's role. These tests need a second person.

use serde_json::json;

use super::plane::{Plane, Project};
use super::server::Server;
use super::{assert_has, variable};

const MEMBER: u8 = 15;
const GUEST: u8 = 5;

#[test]
#[ignore = "needs a real Plane, and PLANE_LIVE_GUEST"]
fn a_dropped_guest_is_named_and_the_old_assignees_are_back() {
    let email = variable("PLANE_LIVE_GUEST");
    let project = Project::new();
    let guest = project.plane.person(&email);
    project.add("members/", json!({"member": guest["id"], "role": GUEST}));
    let mine = json!([project.plane.me()["id"]]);
    let item = project.item(json!({"name": "Owned", "assignees": mine}));
    let name = guest["display_name"].as_str().unwrap();
    let mut server = Server::start(&[&project]);

    let args = json!({"key": item.key, "assignees": [email], "priority": "high"});
    let reply = server.error("plane_update_issue", args);
    assert_has(&reply, &["will not assign", name]);
    // Plane 1.3 stores the rest of the write, and newer versions refuse all of it.
    let is_refused = reply.contains("Nothing was changed");
    assert_eq!(reply.contains("none → high"), !is_refused);
    let stored = project.get(&item.path);
    assert_eq!(stored["assignees"], mine);
    assert_eq!(stored["priority"], if is_refused { "none" } else { "high" });

    let args = json!({"project": project.identifier, "title": "New", "assignees": [email]});
    let reply = server.error("plane_create_issue", args);
    let rows = project.rows("work-items/");
    assert_eq!(rows.len(), if is_refused { 1 } else { 2 });
    assert_has(&reply, &["will not assign", name]);
    assert_eq!(reply.contains(&project.key(&rows[0])), !is_refused);
}

#[test]
#[ignore = "needs a real Plane, and PLANE_LIVE_MEMBER_KEY"]
fn an_assignee_since_deactivated_is_dropped_openly_and_cannot_return() {
    let other = Plane::with_key("PLANE_LIVE_MEMBER_KEY").me();
    let project = Project::new();
    let seat = project.add("members/", json!({"member": other["id"], "role": MEMBER}));
    let item = project.item(json!({"name": "Handed over", "assignees": [other["id"]]}));
    project.send("DELETE", &format!("members/{seat}/"), json!(null));
    let mine = json!([project.plane.me()["id"]]);
    let name = other["display_name"].as_str().unwrap();
    let mut server = Server::start(&[&project]);

    let reply = server.update(json!({"key": item.key, "add_assignees": ["me"]}));
    assert_has(&reply, &["Plane dropped", name]);
    assert_eq!(project.get(&item.path)["assignees"], mine);

    let args = json!({"key": item.key, "assignees": [other["email"]]});
    let reply = server.error("plane_update_issue", args);
    // From Plane 1.5 on, the project no longer lists them.
    let causes = ["will not assign", "There is no member"];
    assert!(causes.iter().any(|cause| reply.contains(cause)), "{reply}");
    assert_has(&reply, &[name]);
    assert_eq!(project.get(&item.path)["assignees"], mine);
}

#[test]
#[ignore = "needs a real Plane, and PLANE_LIVE_MEMBER_KEY"]
fn a_member_is_told_what_they_may_not_do() {
    let member = Plane::with_key("PLANE_LIVE_MEMBER_KEY");
    let project = Project::new();
    let item = project.item(json!({"name": "Out of reach"}));
    let request = project.request("Dark mode");
    let server = || Server::with(&[&project], &[("PLANE_API_KEY", &member.key)]);

    let reply = server().error("plane_get_issue", json!({"key": item.key}));
    assert_has(&reply, &["has not joined", &project.identifier]);

    let seat = json!({"member": member.me()["id"], "role": MEMBER});
    project.add("members/", seat);
    let args = json!({"keys": [request.key], "decision": "accept"});
    let reply = server().error("plane_triage", args);
    assert_has(&reply, &["still pending", "an admin"]);
    let stored = project.get(&format!("intake-issues/{}/", request.id));
    assert_eq!(stored["status"], -2);
}
