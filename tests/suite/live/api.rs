//! `v1.` methods through the generic tools, with names and keys for path ids.

use serde_json::{Value, json};

use super::plane::Project;
use super::server::Server;
use super::{assert_has, column, settled};

/// The arguments of a generic tool, for a resource under the project.
fn call(project: &Project, resource: &str, method: &str, mut args: Value) -> Value {
    args["project"] = json!(project.identifier);
    let resource = format!("v1.workspaces.projects.{resource}");
    json!({"resource": resource, "method": method, "args": args})
}

#[test]
#[ignore = "needs a real Plane"]
fn reads_by_name_what_plane_gives_by_id() {
    let project = Project::new();
    let item = project.item(json!({"name": "Named"}));
    let (state, label) = (project.state("Todo"), project.label("bug"));
    let (cycle, module) = (project.cycle("Now", -3), project.module("Checkout"));
    let mut server = Server::start(&[&project]);

    for (kind, name, path) in [
        ("workItem", item.key.as_str(), item.path.clone()),
        ("state", "todo", format!("states/{state}/")),
        ("label", "bug", format!("labels/{label}/")),
        ("cycle", "current", format!("cycles/{cycle}/")),
        ("module", "Checkout", format!("modules/{module}/")),
    ] {
        let resource = format!("{kind}s");
        let args = call(&project, &resource, "retrieve", json!({kind: name}));
        for tool in ["plane_call", "plane_read"] {
            let reply: Value = serde_json::from_str(&server.ok(tool, args.clone())).unwrap();
            assert_eq!(settled(reply), settled(project.get(&path)), "{resource}");
        }
    }
}

#[test]
#[ignore = "needs a real Plane"]
fn iterates_over_pages_and_says_when_more_exist() {
    let project = Project::new();
    project.items(5);
    let mut server = Server::start(&[&project]);

    let params = json!({"params": {"per_page": 2, "fields": ["id", "name"]}});
    let mut args = call(&project, "workItems", "iterate", params);
    let rows: Vec<Value> = serde_json::from_str(&server.ok("plane_read", args.clone())).unwrap();
    let stored = project.rows("work-items/");
    assert_eq!(column(&rows, "id"), column(&stored, "id"));
    args["limit"] = json!(3);
    assert_has(&server.ok("plane_read", args), &["more rows exist"]);
}

#[test]
#[ignore = "needs a real Plane"]
fn writes_by_name_and_deletes_only_when_confirmed() {
    let project = Project::new();
    let labels = || column(&project.rows("labels/"), "name");
    let on_labels = |method, args| call(&project, "labels", method, args);
    let mut server = Server::start(&[&project]);

    let create = on_labels("create", json!({"data": {"name": "bug"}}));
    server.error("plane_read", create.clone());
    assert_eq!(labels(), [""; 0]);
    server.ok("plane_call", create);
    let rename = json!({"label": "bug", "data": {"name": "defect"}});
    server.ok("plane_call", on_labels("update", rename));

    let mut delete = on_labels("delete", json!({"label": "defect"}));
    assert_has(&server.error("plane_call", delete.clone()), &["confirm"]);
    assert_eq!(labels(), ["defect"]);
    delete["confirm"] = json!(true);
    server.ok("plane_call", delete);
    assert_eq!(labels(), [""; 0]);
}
