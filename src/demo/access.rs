//! Whose key a request carries, what role that person has, and how much of the budget is left.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::json;

use super::KEY;
use super::database::{Database, Row, id};
use super::options::RateLimit;
use super::wire::{Answer, Served};

pub(super) const ADMIN: u64 = 20;
pub(super) const MEMBER: u64 = 15;
pub(super) const GUEST: u64 = 5;

/// The owner of a key. A `demo-user-N` joins the workspace and ACME with their first request.
pub(super) fn authenticate(db: &mut Database, key: Option<&str>) -> Served<Arc<Row>> {
    let missing = || Answer::detail(401, "Authentication credentials were not provided.");
    let name = match key.ok_or_else(missing)? {
        KEY => "maya",
        key => key.strip_prefix("demo-").unwrap_or_default(),
    };
    if let Some(user) = db.find("users", &id(name)) {
        return Ok(user.clone());
    }
    let number = name.strip_prefix("user-");
    let Some(number) = number.filter(|number| number.parse::<u64>().is_ok()) else {
        return Err(Answer::detail(403, "Given API token is not valid"));
    };
    let user = db.new_id(name);
    let now = super::database::stamp(db.now());
    let membership = json!({"project": id("ACME"), "member": user, "role": MEMBER});
    let membership_id = db.new_id(&format!("ACME/{name}"));
    db.put("members", &membership_id, membership);
    let person = json!({"first_name": "User", "last_name": number, "display_name": name,
        "email": format!("{name}@example.com"), "role": MEMBER, "created_at": now});
    Ok(db.put("users", &user, person))
}

/// A person's role in the workspace. A deactivated one has 0.
pub(super) fn workspace_role(user: &Row) -> u64 {
    if user.has("deactivated") {
        0
    } else {
        user.number("role")
    }
}

/// A person's role in a project. One who is deactivated, removed or not a member has 0.
pub(super) fn project_role(db: &Database, project: &str, user: &str) -> u64 {
    let membership = db
        .rows_with("members", "project", project)
        .find(|row| row.text("member") == user && is_active(db, row));
    membership.map_or(0, |row| row.number("role"))
}

/// Whether a membership of a project counts: neither it nor its user is deactivated.
pub(super) fn is_active(db: &Database, membership: &Row) -> bool {
    let user = db.follow(membership, "member");
    !membership.has("deactivated") && user.is_some_and(|user| workspace_role(user) > 0)
}

/// The sliding window of each key.
pub(super) struct Throttle {
    limit: Option<RateLimit>,
    admitted: HashMap<String, VecDeque<Instant>>,
}

impl Throttle {
    pub fn new(limit: Option<RateLimit>) -> Self {
        Self {
            limit,
            admitted: HashMap::new(),
        }
    }

    /// Takes a slot and gives the headers that report it, or refuses with 429.
    pub fn admit(&mut self, key: &str, clock: Timestamp) -> Served<Vec<(String, String)>> {
        let Some(RateLimit { requests, seconds }) = self.limit else {
            return Ok(Vec::new());
        };
        let window = Duration::from_secs(seconds);
        let admitted = self.admitted.entry(key.to_owned()).or_default();
        while admitted.pop_front_if(|at| at.elapsed() >= window).is_some() {}
        if admitted.len() >= requests {
            let oldest = admitted.front().map(Instant::elapsed).unwrap_or_default();
            let wait = window.saturating_sub(oldest).as_secs_f64().ceil().max(1.0);
            let body = json!({"error_code": 5900, "error_message": "RATE_LIMIT_EXCEEDED"});
            return Err(Answer::json(429, body).with("retry-after", wait));
        }
        admitted.push_back(Instant::now());
        let remaining = requests - admitted.len();
        // Plane's reset is always a whole window away, whenever the next slot frees.
        let reset = clock.as_second().saturating_add_unsigned(seconds);
        Ok(vec![
            ("x-ratelimit-remaining".to_owned(), remaining.to_string()),
            ("x-ratelimit-reset".to_owned(), reset.to_string()),
        ])
    }
}
