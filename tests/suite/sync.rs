//! `sync` against a full read, while someone else changes the list.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::http::Uri;
use fastrand::Rng;
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::rig::{self, Rig};

const KIT: &str = "
extends: none
tools:
  synced:
    description: The rows, kept.
    input: {project: string}
    steps:
      rows:
        call: v1.workspaces.projects.workItems.iterate
        args: {project: '{{ input.project }}', params: {fields: [id, name, updated_at], order_by: sequence_id}}
        sync: updated_at
    output: '{{ rows | json }}'
    max_tokens: 1000000
";

/// A list whose stamps are whole seconds, so that many tie, and ties come in any order.
struct Model {
    rng: Rng,
    now: i64,
    /// By number, each row's name and stamp.
    live: BTreeMap<u32, (u32, i64)>,
    archived: Vec<u32>,
    made: u32,
    requests: usize,
}

const PAGE: usize = 40;

fn row((id, (name, stamp)): (&u32, &(u32, i64))) -> Value {
    let stamp = Timestamp::from_second(*stamp).unwrap().to_string();
    json!({"id": format!("{id:05}"), "name": name, "updated_at": stamp})
}

impl Model {
    fn write(&mut self, id: u32) {
        self.live.insert(id, (self.rng.u32(..), self.now));
    }

    fn create(&mut self) {
        self.made += 1;
        self.write(self.made);
    }

    fn change(&mut self) {
        let id = *self.rng.choice(self.live.keys()).unwrap();
        match self.rng.u8(..10) {
            0 => drop(self.live.remove(&id)),
            1 => self.archived.extend(self.live.remove(&id).and(Some(id))),
            2 => self
                .archived
                .pop()
                .into_iter()
                .for_each(|id| self.write(id)),
            3 => self.create(),
            // Stamped a moment before it is committed.
            4 | 5 => drop(self.live.insert(id, (self.rng.u32(..), self.now - 4))),
            _ => self.write(id),
        }
    }

    fn answer(&mut self, uri: &Uri) -> ([(&'static str, String); 1], String) {
        self.requests += 1;
        let query = url::form_urlencoded::parse(uri.query().unwrap().as_bytes());
        let query: BTreeMap<_, _> = query.into_owned().collect();
        let size = query
            .get("per_page")
            .map_or(PAGE, |size| size.parse().unwrap());
        let cursor = query
            .get("cursor")
            .and_then(|cursor| cursor.split(':').nth(1));
        let page: usize = cursor.map_or(0, |page| page.parse().unwrap());
        let mut rows: Vec<_> = self.live.iter().collect();
        if query["order_by"] == "-updated_at" {
            self.rng.shuffle(&mut rows);
            rows.sort_by_key(|(_, (_, stamp))| -stamp);
        }
        let total = rows.len();
        let rows: Value = rows
            .into_iter()
            .skip(page * size)
            .take(size)
            .map(row)
            .collect();
        let body = json!({"results": rows, "total_count": total,
            "next_cursor": format!("{size}:{}:0", page + 1), "next_page_results": (page + 1) * size < total});
        let date = Timestamp::from_second(self.now).unwrap();
        let date = date.strftime("%a, %d %b %Y %H:%M:%S GMT").to_string();
        ([("date", date)], body.to_string())
    }

    /// What a reply must be: the latest change first, and ties by id.
    fn expected(&self) -> Value {
        let mut rows: Vec<_> = self.live.iter().collect();
        rows.sort_by_key(|(_, (_, stamp))| -stamp);
        rows.into_iter().map(row).collect()
    }
}

#[tokio::test]
async fn kept_rows_equal_the_list_after_any_changes() {
    let mut costs = BTreeMap::<usize, usize>::new();
    for seed in 0..6 {
        let mut model = Model {
            rng: Rng::with_seed(seed),
            now: 1_800_000_000,
            live: BTreeMap::new(),
            archived: Vec::new(),
            made: 0,
            requests: 0,
        };
        (0..130).for_each(|_| model.create());
        let model = Arc::new(Mutex::new(model));
        let served = model.clone();
        let answer = async move |uri: Uri| served.lock().unwrap().answer(&uri);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let engine = rig::engine(&format!("http://{}", listener.local_addr().unwrap()), KIT);
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        for round in 0..60 {
            {
                let model = &mut *model.lock().unwrap();
                for _ in 0..model.rng.choice([0, 1, 1, 2, 3, 30, 70]).unwrap() {
                    model.change();
                }
                // A burst of edits alone changes no count, so only the stamps can reveal it.
                let burst = model.rng.choice([0, 0, 0, 30, 30, 60]).unwrap();
                for id in model.rng.choose_multiple(model.live.keys().copied(), burst) {
                    model.write(id);
                }
                model.now += model.rng.choice([0, 1, 2, 2, 10, 600]).unwrap();
                model.requests = 0;
            }
            let reply = rig::call(&engine, rig::admin(), "synced", json!({"project": "p"})).await;
            let rows: Value = serde_json::from_str(&reply.text).expect(&reply.text);
            let model = model.lock().unwrap();
            assert!(rows == model.expected(), "seed {seed}, round {round}");
            *costs.entry(model.requests.min(3)).or_default() += 1;
        }
    }
    // The small page, the large page and the full read were each enough at some time.
    assert!(costs.keys().eq(&[1, 2, 3]), "{costs:?}");
}

#[tokio::test]
async fn a_repeated_search_is_one_small_request_and_sees_outside_changes() {
    let rig = Rig::new(json!({"items": 300, "page_size": 100})).await;
    let other = rig::engine(rig.plane.url(), "");
    let search = || json!({"project": "BIG", "priority": ["urgent"], "limit": 200});
    let mut before = rig.ok("plane_search_issues", search()).await;
    let item = |method, key, data: Value| {
        let args = json!({"project": "BIG", "workItem": key, "data": data});
        json!({"resource": "v1.workspaces.projects.workItems", "method": method, "args": args, "confirm": true})
    };
    let urgent = || json!({"name": "Changed", "priority": "urgent"});
    for (change, requests) in [
        (item("update", Some("BIG-7"), urgent()), 1),
        (item("create", None, urgent()), 1),
        (
            item(
                "update",
                Some("BIG-7"),
                json!({"archived_at": "2027-01-01"}),
            ),
            2,
        ),
        (item("delete", Some("BIG-301"), Value::Null), 2),
    ] {
        let changed = rig::call(&other, rig::admin(), "plane_call", change).await;
        assert!(!changed.is_error, "{}", changed.text);
        let cold = rig::engine(rig.plane.url(), "");
        let full = rig::call(&cold, rig::admin(), "plane_search_issues", search()).await;
        rig.plane.take_requests();
        let after = rig.ok("plane_search_issues", search()).await;
        assert_eq!(after, full.text);
        assert_ne!(after, before);
        let sent = rig.plane.take_requests();
        assert_eq!((sent.len(), &*sent[0].query["per_page"]), (requests, "25"));
        before = after;
    }
}
