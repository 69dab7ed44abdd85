//! Plane by plain HTTP, sharing no code with the product, and the projects that tests work in.

use std::time::Duration;

use reqwest::RequestBuilder;
use serde_json::{Value, json};

use super::{day, sorted, text, variable};
use crate::harness::RUNTIME;

pub struct Plane {
    pub url: String,
    pub workspace: String,
    pub key: String,
    http: reqwest::Client,
}

impl Plane {
    /// The instance, as the user whose key is in that variable.
    pub fn with_key(name: &str) -> Self {
        let http = reqwest::Client::builder()
            .timeout(Duration::from_secs(120))
            .pool_max_idle_per_host(0);
        Self {
            url: variable("PLANE_LIVE_URL").trim_end_matches('/').to_owned(),
            workspace: variable("PLANE_LIVE_WORKSPACE"),
            key: variable(name),
            http: http.build().unwrap(),
        }
    }

    /// The status and body of the first reply that is not a 429.
    fn exchange(&self, request: &RequestBuilder) -> reqwest::Result<(u16, Value)> {
        RUNTIME.block_on(async {
            loop {
                let reply = request.try_clone().unwrap().send().await?;
                let status = reply.status().as_u16();
                if status != 429 {
                    let bytes = reply.bytes().await?;
                    let body = serde_json::from_slice(&bytes)
                        .unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
                    return Ok((status, body));
                }
                let wait = reply.headers()["retry-after"].to_str().unwrap();
                tokio::time::sleep(Duration::from_secs(wait.parse::<u64>().unwrap() + 1)).await;
            }
        })
    }

    /// `path` follows `/api/v1/`.
    fn try_send(&self, verb: &str, path: &str, body: &Value) -> reqwest::Result<(u16, Value)> {
        let url = format!("{}/api/v1/{path}", self.url);
        let mut request = self.http.request(verb.parse().unwrap(), url);
        if !body.is_null() {
            request = request
                .header("content-type", "application/json")
                .body(body.to_string());
        }
        self.exchange(&request.header("x-api-key", &self.key))
    }

    #[track_caller]
    fn send(&self, verb: &str, path: &str, body: &Value) -> Value {
        let (status, reply) = self.try_send(verb, path, body).unwrap();
        assert!(status < 300, "{verb} {path} gave {status}: {reply}");
        reply
    }

    /// Whether the API can archive an item. From version 1.5 on, it cannot.
    pub fn can_archive(&self) -> bool {
        let request = self.http.get(format!("{}/api/instances/", self.url));
        let (_, about) = self.exchange(&request).unwrap();
        let version = text(&about["instance"]["current_version"]).trim_start_matches('v');
        let numbers = version.split('.').map(|part| part.parse::<u32>().unwrap());
        numbers.take(2).lt([1, 5])
    }

    pub fn me(&self) -> Value {
        self.send("GET", "users/me/", &Value::Null)
    }

    pub fn people(&self) -> Vec<Value> {
        let path = format!("workspaces/{}/members/", self.workspace);
        serde_json::from_value(self.send("GET", &path, &Value::Null)).unwrap()
    }

    pub fn person(&self, email: &str) -> Value {
        let mut people = self.people().into_iter();
        let found = people.find(|person| person["email"] == email);
        found.unwrap_or_else(|| panic!("{email} is not in the workspace"))
    }
}

/// A new project with cycles, modules and intake. Dropping it deletes it, in a failed test too.
pub struct Project {
    pub plane: Plane,
    pub id: String,
    pub identifier: String,
    pub name: String,
}

pub struct Item {
    pub id: String,
    pub key: String,
    /// Its path under the project.
    pub path: String,
}

impl Project {
    pub fn new() -> Self {
        let plane = Plane::with_key("PLANE_LIVE_KEY");
        let random = uuid::Uuid::new_v4().simple().to_string();
        let identifier = format!("LIVE{}", random[..6].to_uppercase());
        let name = format!("Live test {}", &random[..6]);
        let path = format!("workspaces/{}/projects/", plane.workspace);
        let row = plane.send(
            "POST",
            &path,
            &json!({"name": name, "identifier": identifier}),
        );
        let project = Self {
            plane,
            id: text(&row["id"]).to_owned(),
            identifier,
            name,
        };
        // Community Edition 1.3 makes a project's intake on an update only.
        let features = json!({"cycle_view": true, "module_view": true, "intake_view": true, "timezone": "UTC"});
        project.send("PATCH", "", features);
        project
    }

    /// A project that a tool has made.
    pub fn adopt(identifier: &str) -> Self {
        let plane = Plane::with_key("PLANE_LIVE_KEY");
        let path = format!("workspaces/{}/projects/", plane.workspace);
        let page = plane.send("GET", &path, &Value::Null);
        let mut rows = page["results"].as_array().unwrap().iter();
        let row = rows.find(|row| row["identifier"] == identifier).unwrap();
        Self {
            id: text(&row["id"]).to_owned(),
            identifier: identifier.to_owned(),
            name: text(&row["name"]).to_owned(),
            plane,
        }
    }

    fn path(&self, rest: &str) -> String {
        let (workspace, id) = (&self.plane.workspace, &self.id);
        format!("workspaces/{workspace}/projects/{id}/{rest}")
    }

    #[track_caller]
    pub fn send(&self, verb: &str, path: &str, body: Value) -> Value {
        self.plane.send(verb, &self.path(path), &body)
    }

    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        self.send("GET", path, Value::Null)
    }

    /// The rows of a list that fits one page.
    #[track_caller]
    pub fn rows(&self, path: &str) -> Vec<Value> {
        let page = self.get(path);
        assert_ne!(page["next_page_results"], true, "{path} has more pages");
        let rows = page.get("results").unwrap_or(&page);
        rows.as_array().unwrap().clone()
    }

    /// Creates a row and gives its id.
    #[track_caller]
    pub fn add(&self, path: &str, body: Value) -> String {
        text(&self.send("POST", path, body)["id"]).to_owned()
    }

    pub fn key(&self, row: &Value) -> String {
        format!("{}-{}", self.identifier, row["sequence_id"])
    }

    /// The sorted keys of the rows of a list that pass a test.
    pub fn keys(&self, path: &str, keep: impl Fn(&Value) -> bool) -> Vec<String> {
        let rows = self.rows(path);
        sorted(rows.iter().filter(|row| keep(row)).map(|row| self.key(row)))
    }

    fn item_of(&self, row: &Value) -> Item {
        let id = text(&row["id"]).to_owned();
        Item {
            key: self.key(row),
            path: format!("work-items/{id}/"),
            id,
        }
    }

    #[track_caller]
    pub fn item(&self, fields: Value) -> Item {
        self.item_of(&self.send("POST", "work-items/", fields))
    }

    pub fn items(&self, count: usize) -> Vec<Item> {
        let item = |number| self.item(json!({"name": format!("Task {number}")}));
        (1..=count).map(item).collect()
    }

    /// A request that waits in intake.
    pub fn request(&self, title: &str) -> Item {
        let row = self.send("POST", "intake-issues/", json!({"issue": {"name": title}}));
        self.item_of(&row["issue_detail"])
    }

    /// The rows of one of an item's lists, such as `comments`.
    pub fn under(&self, item: &Item, list: &str) -> Vec<Value> {
        self.rows(&format!("{}{list}/", item.path))
    }

    pub fn comment(&self, item: &Item, html: &str) {
        let path = format!("{}comments/", item.path);
        self.add(&path, json!({"comment_html": html}));
    }

    pub fn description(&self, item: &Item) -> String {
        text(&self.get(&item.path)["description_html"]).to_owned()
    }

    pub fn state(&self, name: &str) -> String {
        let states = self.rows("states/");
        let found = states.iter().find(|state| state["name"] == name);
        text(&found.unwrap()["id"]).to_owned()
    }

    pub fn label(&self, name: &str) -> String {
        self.add("labels/", json!({"name": name}))
    }

    pub fn module(&self, name: &str) -> String {
        self.add("modules/", json!({"name": name}))
    }

    /// A cycle of a week, from that many days after today.
    pub fn cycle(&self, name: &str, start: i64) -> String {
        let (start, end) = (day(start), day(start + 6));
        let body =
            json!({"name": name, "start_date": start, "end_date": end, "project_id": self.id});
        self.add("cycles/", body)
    }

    /// Puts items into a group. `kind` is `cycle` or `module`.
    pub fn fill(&self, kind: &str, group: &str, items: &[Item]) {
        let ids: Vec<_> = items.iter().map(|item| &item.id).collect();
        let path = format!("{kind}s/{group}/{kind}-issues/");
        self.send("POST", &path, json!({"issues": ids}));
    }

    /// The sorted keys in a cycle or module.
    pub fn within(&self, kind: &str, group: &str) -> Vec<String> {
        self.keys(&format!("{kind}s/{group}/{kind}-issues/"), |_| true)
    }

    /// Uploads a file to an item and gives its asset's id.
    pub fn upload(&self, item: &Item, name: &str, kind: &str, content: &[u8]) -> String {
        const BOUNDARY: &str = "live-suite-boundary";
        let path = format!("{}attachments/", item.path);
        let file = json!({"name": name, "type": kind, "size": content.len()});
        let slot = self.send("POST", &path, file);
        let (form, asset) = (&slot["upload_data"], text(&slot["asset_id"]));

        let start = format!("--{BOUNDARY}\r\nContent-Disposition: form-data; name=");
        let mut body = Vec::new();
        for (field, value) in form["fields"].as_object().unwrap() {
            body.extend(format!("{start}\"{field}\"\r\n\r\n{}\r\n", text(value)).bytes());
        }
        body.extend(format!("{start}\"file\"; filename=\"file\"\r\n\r\n").bytes());
        body.extend(content);
        body.extend(format!("\r\n--{BOUNDARY}--\r\n").bytes());
        let kind = format!("multipart/form-data; boundary={BOUNDARY}");
        let request = self.plane.http.post(text(&form["url"]));
        let request = request.header("content-type", kind).body(body);
        let (status, reply) = self.plane.exchange(&request).unwrap();
        assert!(status < 300, "the storage gave {status}: {reply}");

        self.send("PATCH", &format!("{path}{asset}/"), json!({}));
        asset.to_owned()
    }
}

impl Drop for Project {
    fn drop(&mut self) {
        let outcome = self.plane.try_send("DELETE", &self.path(""), &Value::Null);
        if !matches!(outcome, Ok((204, _))) {
            eprintln!("delete {} by hand: {outcome:?}", self.identifier);
            // A second panic would abort the run, and leave the other tests' projects too.
            assert!(std::thread::panicking(), "a project was left behind");
        }
    }
}

pub fn keys_of(items: &[Item]) -> Vec<String> {
    sorted(items.iter().map(|item| &item.key))
}
