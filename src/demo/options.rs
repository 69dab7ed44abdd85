//! How a stand-in is set up. Golden cases embed these types, so unknown keys are refused.

use std::collections::BTreeMap;
use std::net::SocketAddr;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::Variant;

/// The size, edition and misbehaviour of a stand-in. The default is a small, healthy one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// A fixed time, which moves only with writes. `None` is real time. Either way the data's
    /// dates are shifted by whole days, so that the same cycle is current.
    #[serde(deserialize_with = "timestamp")]
    pub clock: Option<Timestamp>,
    /// The address to listen on. `None` is a free port of 127.0.0.1.
    pub listen: Option<SocketAddr>,
    /// How it differs from Community Edition 1.3.1.
    pub variants: Option<Vec<Variant>>,
    /// Whether `/api/v2/` exists.
    pub v2: bool,
    /// How many work items a generated project `BIG` has. With 0 there is no such project.
    pub items: usize,
    /// How many projects [`KEY`](super::KEY) can read. Small ones are generated to reach it.
    pub projects: usize,
    /// Whether ACME has an estimate, and some of its work items have points.
    pub estimates: bool,
    /// The largest page served; a larger `per_page` is cut to it. `None` is Plane's own limit.
    pub page_size: Option<usize>,
    /// The budget of each key. `None` is no limit.
    pub rate_limit: Option<RateLimit>,
    /// Failures of randomly chosen requests.
    pub faults: Option<Faults>,
    /// Scripted replies. The first that applies to a request is used.
    pub replies: Vec<Reply>,
}

/// So many requests in a sliding window of real time.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RateLimit {
    /// How many requests fit the window.
    pub requests: usize,
    /// The window's length.
    pub seconds: u64,
}

/// Gateway errors and dropped connections, before or after the request takes effect.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Faults {
    /// The same seed fails the same places in the order of requests.
    #[serde(default)]
    pub seed: u64,
    /// The share of requests that fail.
    pub percent: u8,
}

/// What to answer in place of the stand-in's own reply.
///
/// With no `status`, `body`, `text`, `base64` or `fault`, the stand-in's own reply is sent, after
/// `delay_ms` and with `headers` added. In `path`, `query` and `body`, `${ACME-130}` stands for
/// the [`id`](super::id) of that row.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub struct Reply {
    /// The verb to match, in any letter case. `None` matches all.
    #[serde(skip_serializing_if = "is_default")]
    pub method: Option<String>,
    /// The whole path to match, where `*` is any text. Empty matches all.
    #[serde(skip_serializing_if = "is_default")]
    pub path: String,
    /// Parameters that the request must have, where `*` is any text. It may have others.
    #[serde(
        skip_serializing_if = "is_default",
        deserialize_with = "scalars_as_text"
    )]
    pub query: BTreeMap<String, String>,
    /// How many matching requests to let pass first.
    #[serde(skip_serializing_if = "is_default")]
    pub skip: usize,
    /// How many requests to answer. `None` is all.
    #[serde(skip_serializing_if = "is_default")]
    pub times: Option<usize>,
    /// The status. `None` is 200.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// Headers to set. `${origin}` in a value is the stand-in's URL.
    #[serde(
        skip_serializing_if = "is_default",
        deserialize_with = "scalars_as_text"
    )]
    pub headers: BTreeMap<String, String>,
    /// A JSON body.
    #[serde(skip_serializing_if = "is_default")]
    pub body: Option<Value>,
    /// A body sent as `text/html`, unless `headers` says otherwise.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// A binary body.
    #[serde(skip_serializing_if = "is_default")]
    pub base64: Option<String>,
    /// How long to wait before answering.
    #[serde(skip_serializing_if = "is_default")]
    pub delay_ms: u64,
    /// A failure of the connection.
    #[serde(skip_serializing_if = "is_default")]
    pub fault: Option<Fault>,
    /// Whether the request also takes effect.
    #[serde(skip_serializing_if = "is_default")]
    pub handled: bool,
}

/// A way for a connection to fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    /// It closes without a reply, and the request has no effect.
    Drop,
    /// The request takes effect, and then it closes without a reply.
    DropAfter,
    /// The body is followed by spaces that never end.
    Endless,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn timestamp<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Timestamp>, D::Error> {
    let text = Option::<String>::deserialize(from)?;
    text.map(|text| text.parse().map_err(serde::de::Error::custom))
        .transpose()
}

/// Lets people write `retry-after: 1` without quotes.
fn scalars_as_text<'de, D: Deserializer<'de>>(
    from: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    let values = BTreeMap::<String, Value>::deserialize(from)?;
    Ok(values
        .into_iter()
        .map(|(name, value)| (name, super::wire::plain(&value)))
        .collect())
}
