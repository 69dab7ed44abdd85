//! Every table against a cold read, while someone else changes Plane and the server keeps restarting.

use std::time::Duration;

use fastrand::Rng;
use plane_mcp::clock::Clock;
use plane_mcp::demo::{Demo, Logged};
use plane_mcp::engine::{Caller, Engine, Event};
use plane_mcp::environment::MirrorLocation;
use serde_json::{Value, json};

use crate::harness::{PATIENCE, assert_has};
use crate::rig;

const START: &str = "2027-01-04T12:00:00Z";

/// Names, and relations at their far end, may be this old.
const NAMES_LAST: Duration = Duration::from_secs(301);

/// Two kinds of history leave no trace on their item. For those, the reply says that it may lack them.
const TABLES: &str = "
    SELECT json_array(key, title, description, state, state_group, priority, parent, target_date, updated_at) FROM items
    UNION ALL SELECT json_array('assignee', key, person) FROM assignees
    UNION ALL SELECT json_array('label', key, label) FROM labels
    UNION ALL SELECT json_array('cycle', cycle, status) FROM cycles
    UNION ALL SELECT json_array('in cycle', key, cycle) FROM cycle_items
    UNION ALL SELECT json_array('in module', key, module) FROM module_items
    UNION ALL SELECT json_array('member', person, email) FROM members
    UNION ALL SELECT json_array('comment', key, person, at, text) FROM comments
    UNION ALL SELECT json_array('history', key, person, at, field, old, new) FROM history
        WHERE field NOT IN ('blocked_by', 'modules')
    UNION ALL SELECT json_array('relation', key, relation, other) FROM relations
    UNION ALL SELECT json_array('link', key, url, title) FROM links
    ORDER BY 1";

struct World {
    plane: Demo,
    clock: Clock,
    /// Someone else's server.
    other: Engine,
    rng: Rng,
}

impl World {
    async fn call(&self, engine: &Engine, tool: &str, args: Value) -> Result<Value, String> {
        let caller = Caller {
            clock: self.clock.clone(),
            wants_result: true,
            ..rig::admin()
        };
        let reply = rig::call(engine, caller, tool, args).await;
        let is_whole = !reply.is_error && !reply.text.contains("Incomplete:");
        reply.result.filter(|_| is_whole).ok_or(reply.text)
    }

    async fn api(&self, resource: &str, method: &str, mut args: Value) -> Result<Value, String> {
        args["project"] = "BIG".into();
        let resource = format!("v1.workspaces.projects.{resource}");
        let call = json!({"resource": resource, "method": method, "args": args, "confirm": true});
        self.call(&self.other, "plane_call", call).await
    }

    async fn tables(&self, engine: &Engine) -> Value {
        let details = "substr(key, 5) + 0 <= 6";
        let args = json!({"sql": TABLES, "project": "BIG", "details": details});
        self.call(engine, "plane_query", args).await.unwrap()["rows"].take()
    }

    fn wait(&self, time: Duration) {
        self.clock.advance(time);
        self.plane.advance(time);
    }

    /// Makes one change. Gives whether it is of a kind that shows only once names have expired.
    async fn change(&mut self, kind: usize) -> Result<bool, String> {
        let name = format!("n{}", self.rng.u32(..));
        let near = format!("BIG-{}", self.rng.u8(1..=3));
        let far = format!("BIG-{}", self.rng.u8(4..=6));
        // Each of these is used once, so none has been deleted before.
        let any = format!("BIG-{}", 10 + kind);
        let pick = |rows: Value, rng: &mut Rng| {
            rng.choice(rows["raw"].as_array().unwrap()).unwrap()["id"].clone()
        };
        let update = |mut args: Value| {
            args["key"] = near.as_str().into();
            ("plane_update_issue", args)
        };
        let (tool, args) = match kind {
            0 => update(json!({"title": name, "description": name, "priority": "low"})),
            1 => update(json!({"comment": name, "link": format!("https://example.com/{name}")})),
            2 => update(json!({"cycle": "Sprint 2", "parent": far})),
            3 => (
                "plane_create_issue",
                json!({"project": "BIG", "title": name}),
            ),
            4 => {
                self.api("labels", "create", json!({"data": {"name": name}}))
                    .await?;
                update(json!({"add_labels": [name]}))
            }
            5 => {
                self.api(
                    "states",
                    "create",
                    json!({"data": {"name": name, "group": "started", "color": "#000"}}),
                )
                .await?;
                update(json!({"state": name}))
            }
            6 => {
                self.api("modules", "create", json!({"data": {"name": name}}))
                    .await?;
                update(json!({"module": name}))
            }
            7 => {
                return self
                    .api("workItems", "delete", json!({"workItem": any}))
                    .await
                    .and(Ok(false));
            }
            8 => {
                let archive = json!({"workItem": any, "data": {"archived_at": "2027-01-01"}});
                return self
                    .api("workItems", "update", archive)
                    .await
                    .and(Ok(false));
            }
            9 => (
                "plane_link_issue",
                json!({"key": near, "relation": "blocking", "to": [far]}),
            ),
            _ => {
                let (resource, id, method) = [
                    ("states", "state", "update"),
                    ("labels", "label", "update"),
                    ("labels", "label", "delete"),
                ][kind - 10];
                let mut args = json!({id: pick(self.api(resource, "iterate", json!({})).await?, &mut self.rng)});
                if method == "update" {
                    args["data"] = json!({"name": name});
                }
                return self.api(resource, method, args).await.and(Ok(true));
            }
        };
        self.call(&self.other, tool, args).await?;
        Ok(kind == 9)
    }
}

#[tokio::test]
async fn every_table_equals_a_cold_read_after_any_changes_and_restarts() {
    for seed in 0..2 {
        let options = json!({"items": 60, "page_size": 30, "clock": START});
        let plane = Demo::start(serde_json::from_value(options).unwrap())
            .await
            .unwrap();
        let mut world = World {
            other: rig::engine(plane.url(), ""),
            clock: Clock::stopped_at(START.parse().unwrap()),
            rng: Rng::with_seed(seed),
            plane,
        };
        let folder = tempfile::tempdir().unwrap();
        let restarted = |world: &World| {
            rig::engine(world.plane.url(), "")
                .keeping_in(MirrorLocation::Folder(folder.path().into()))
        };
        let mut before = world.tables(&restarted(&world)).await;
        let mut kinds = Vec::from_iter(0..13);
        world.rng.shuffle(&mut kinds);
        for some in kinds.chunks(2) {
            let mut is_slow = false;
            for kind in some {
                world.wait(Duration::from_secs(1));
                is_slow |= world.change(*kind).await.unwrap();
            }
            let pause = world.rng.choice([0, 2, 60]).unwrap();
            world.wait(if is_slow {
                NAMES_LAST
            } else {
                Duration::from_secs(pause)
            });
            let warm = world.tables(&restarted(&world)).await;
            let cold = world.tables(&rig::engine(world.plane.url(), "")).await;
            let rows = |table: &Value| table.as_array().unwrap().clone();
            let only_in = |one, other| {
                Vec::from_iter(
                    rows(one)
                        .into_iter()
                        .filter(|row| !rows(other).contains(row)),
                )
            };
            assert_eq!(
                only_in(&warm, &cold),
                only_in(&cold, &warm),
                "seed {seed}, after {some:?}"
            );
            assert!(warm != before || is_slow, "{some:?} changed nothing");
            before = warm;
        }
    }
}

#[tokio::test]
async fn projects_beyond_the_rate_limit_are_named_and_go_first_next_time() {
    let options = json!({"projects": 30, "rate_limit": {"requests": 90, "seconds": 3600}});
    let rig = rig::Rig::new(options).await;
    let count = || json!({"count_by": "state"});
    let whole = rig.ok("plane_search_issues", count()).await;
    assert!(!whole.contains("Incomplete"), "{whole}");
    let unchecked = |reply: String| {
        assert_eq!(
            reply.lines().next().unwrap(),
            format!("at least {}", whole.lines().next().unwrap())
        );
        let names = reply
            .split("The items of ")
            .nth(1)
            .unwrap()
            .split(" are as they were")
            .next();
        Vec::from_iter(names.unwrap().split(", ").map(str::to_owned))
    };
    let first = unchecked(rig.ok("plane_search_issues", count()).await);
    let second = unchecked(rig.ok("plane_search_issues", count()).await);
    assert!(
        first.len() < 30 && first.iter().any(|name| !second.contains(name)),
        "{first:?} {second:?}"
    );
    assert!(rig.plane.take_requests().len() <= 90);
}

#[tokio::test]
async fn a_first_read_that_outlasts_its_call_says_so_and_goes_on() {
    let mut rig = rig::Rig::new(json!({"items": 200, "page_size": 40})).await;
    let clock = Clock::stopped_at(START.parse().unwrap());
    rig.caller.clock = clock.clone();
    // The first page uses up the call's time.
    rig.listen(move |event| {
        matches!(event, Event::Progress(_)).then(|| clock.advance(Duration::from_secs(51)))
    });
    let count = || json!({"project": "BIG", "count_by": "project"});
    let first = rig.ok("plane_search_issues", count()).await;
    assert_has(
        &first,
        &[
            "at least 40 items",
            "Incomplete: The items of BIG are only partly read",
        ],
    );
    let began = std::time::Instant::now();
    let is_last_page = |request: &Logged| {
        request
            .query
            .get("cursor")
            .is_some_and(|cursor| cursor == "40:4:0")
    };
    while !rig.plane.take_requests().iter().any(is_last_page) {
        assert!(began.elapsed() < PATIENCE);
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
    assert_has(&rig.ok("plane_search_issues", count()).await, &["BIG: 200"]);
}
