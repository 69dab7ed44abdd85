//! Replays the exchanges recorded on Community Edition 1.3.1.

use super::*;

/// The start of each recorded id, and the demo's row that plays its part.
const CAST: &str = "01b1ed52=acme,c5502315=maya,5add2f4e=noor,ab0b3c63=jose,d451a4a4=ACME,\
    959c0f08=BIG,b7a24cf9=3D,09c768d0=OLD,e1591060=PUB,7172c5ba=ACME/Backlog,\
    b5bc1721=ACME/Todo,8853f8ab=ACME/In Review,473f57ce=ACME/Done,54ab2c3b=ACME/Triage,\
    66801cdd=3D/Backlog,6348aac2=ENG/Todo,fca3a27b=ACME/bug,b43d63dd=ENG/bug,\
    c2f37948=ACME-130,f5300158=ACME-131,b56d87b8=ACME-114,c14f3234=ACME-116,\
    88171388=ACME-113,911f485b=ACME/Cancelled,eb1a7aaf=ACME-125,23f8220e=ACME-126,\
    4fa978a3=ENG-1,34c76179=ACME-130/checkout,573d5d07=ACME-130/phone,\
    425b5e07=ACME/Sprint 12,7cc19263=ACME/Someday,a0360f37=ACME/Sprint 11,\
    8f02cab6=ACME/Checkout";

/// Other words of the recording that the demo spells differently.
const REWORDED: [(&str, &str); 4] = [
    ("/ACME-1/", "/ACME-114/"),
    ("/ACME-151/", "/ACME-110/"),
    ("login redirect", "coupon"),
    (
        "Remove onboarding tour on Safari",
        "Try a one-page checkout",
    ),
];

/// Fields whose values depend on the time, on chance or on how many rows there are.
const VARYING: &str = "created_at updated_at epoch sequence_id sort_order description_binary \
    total_count total_pages total_results asset asset_id asset_url upload_data inbox intake";

/// Fields of a page that do not depend on the data, in these exchanges.
const PAGING: &str = "next_cursor prev_cursor next_page_results prev_page_results";

fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|known| known == word)
}

fn is_uuid(value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|text| uuid::Uuid::try_parse(text).is_ok())
}

struct Replay {
    /// The start of a recorded id, and the demo's id for it. New rows add theirs.
    ids: Vec<(String, String)>,
    differences: Vec<String>,
}

impl Replay {
    fn recast(&self, line: &str) -> Value {
        let mut line = REWORDED
            .iter()
            .fold(line.to_owned(), |l, (a, b)| l.replace(a, b));
        for (start, ours) in &self.ids {
            if let Some(at) = line.find(&format!("{start}-")) {
                line = line.replace(&line[at..at + ours.len()], ours);
            }
        }
        serde_json::from_str(&line).unwrap()
    }

    /// Checks that two replies have one shape, and with `exact` the same values too.
    fn compare(&mut self, place: &str, theirs: &Value, ours: &Value, exact: bool) {
        let field = place.rsplit('.').next().unwrap();
        let exact = (exact || is_among(PAGING, field)) && !is_among(VARYING, field);
        let agree = match (theirs, ours) {
            (Value::Object(a), Value::Object(b)) => {
                for (key, value) in a.iter().filter(|(key, _)| b.contains_key(*key)) {
                    self.compare(&format!("{place}.{key}"), value, &b[key], exact);
                }
                // Of what an instance says about itself, the demo has the useful part.
                let (a, b) = (BTreeSet::from_iter(a.keys()), BTreeSet::from_iter(b.keys()));
                a == b || (place.starts_with("instance") && a.is_superset(&b))
            }
            (Value::Array(a), Value::Array(b)) => {
                for (theirs, ours) in a.iter().zip(b) {
                    self.compare(place, theirs, ours, exact);
                }
                match exact {
                    true => a.len() == b.len(),
                    false => a.is_empty() == b.is_empty() || is_among("labels assignees", field),
                }
            }
            _ if theirs == ours => true,
            _ if exact && is_uuid(theirs) && is_uuid(ours) => {
                let [theirs, ours] = [theirs, ours].map(|id| id.as_str().unwrap().to_owned());
                let is_new = is_among("id description", field)
                    && self.ids.iter().all(|(_, known)| *known != theirs);
                self.ids.push((theirs[..8].to_owned(), ours));
                is_new || field == "issue" && place.starts_with("intake_create")
            }
            _ if exact => false,
            (Value::Null, _) | (_, Value::Null) => true,
            _ => std::mem::discriminant(theirs) == std::mem::discriminant(ours),
        };
        if !agree {
            self.differences
                .push(format!("{place}: Plane {theirs}, stand-in {ours}"));
        }
    }
}

#[tokio::test]
async fn every_exchange_gets_the_same_kind_of_answer() {
    let options = json!({"items": 5000, "rate_limit": {"requests": 60, "seconds": 600}});
    let mut plane = Plane::start(options).await;
    let cast = CAST.split(',').map(|pair| pair.split_once('=').unwrap());
    let mut replay = Replay {
        ids: cast
            .map(|(start, name)| (start.to_owned(), id(name)))
            .collect(),
        differences: Vec::new(),
    };
    let mut key = KEY;
    for line in include_str!("../../data/v1-recorded.jsonl").lines() {
        let exchange = replay.recast(line);
        let (request, response) = (&exchange["request"], &exchange["response"]);
        let name = exchange["name"].as_str().unwrap();
        // The recording goes on with a second key of the same user, and uses that up at its end.
        if name == "put_405" {
            key = "demo-maya";
        }
        while name == "throttled_429" && plane.get("/api/v1/users/me/").await.status == 200 {}
        plane.key = match name {
            "no_key_401" | "instance_version_no_key" => "",
            "bad_key_403" => "wrong",
            _ => key,
        }
        .to_owned();
        let pairs = request["query"].as_object().unwrap().iter();
        let query = url::form_urlencoded::Serializer::new(String::new())
            .extend_pairs(pairs.map(|(name, value)| (name, value.as_str().unwrap())))
            .finish();
        let path = format!("{}?{query}", request["path"].as_str().unwrap());
        let verb = request["method"].as_str().unwrap();
        let got = plane.send(verb, &path, request["body"].clone()).await;

        assert_eq!(response["status"], got.status, "{name}: {}", got.body);
        for header in ["content-type", "x-ratelimit-remaining"] {
            assert_eq!(
                response["headers"][header].as_str(),
                got.header(header),
                "{name}"
            );
        }
        for header in ["location", "retry-after", "x-ratelimit-reset"] {
            let recorded = response["headers"][header].is_string();
            assert_eq!(recorded, got.header(header).is_some(), "{name}: {header}");
        }
        let exact = verb != "GET"
            || got.status >= 400
            || is_among(
                "whoami item_by_external_id item_expand_of_null_or_plain_field \
                 activities_log_the_request_not_the_result",
                name,
            );
        replay.compare(name, &response["body"], &got.body, exact);
    }
    assert!(
        replay.differences.is_empty(),
        "{}",
        replay.differences.join("\n")
    );
}
