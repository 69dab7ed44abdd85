//! The catalog through its public interface. `tests/data/v2-wire.jsonl` is the oracle for v2: the
//! generator never reads it.

use std::collections::BTreeSet;

use plane_mcp::catalog::{
    self, Api, Bound, CatalogError, Edition, Kind, Method, Offer, ProjectSource, Reading, Shape,
    Verb,
};
use serde_json::{Map, Value, json};

const ITEMS: &str = "workspaces.projects.workItems";

const COMMUNITY: Offer = Offer {
    edition: Edition::Community,
    v2: false,
};

fn search(api: Api, query: &str) -> Value {
    catalog::search(Offer::ALL, Some(api), query)["resources"].take()
}

fn all() -> impl Iterator<Item = &'static Method> {
    catalog::methods(Api::V1).chain(catalog::methods(Api::V2))
}

fn method(full: &str) -> &'static Method {
    catalog::method(full).unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// Binds the method's own example, with `changes` laid over it.
fn bind(method: &Method, changes: Value) -> Result<Bound, CatalogError> {
    let example = method.describe()["example"]["args"].clone();
    let mut args: Map<_, _> = serde_json::from_value(example).unwrap();
    if method.takes("slug") {
        args.insert("slug".into(), "acme".into());
    }
    args.extend(serde_json::from_value::<Map<_, _>>(changes).unwrap());
    method.bind(&args)
}

fn query(bound: &Bound) -> Value {
    let query: Map<_, _> = (bound.request.query.iter())
        .map(|(key, value)| (key.clone(), json!(value)))
        .collect();
    assert_eq!(query.len(), bound.request.query.len(), "a key is repeated");
    query.into()
}

fn sent(bound: &Bound) -> Value {
    let request = &bound.request;
    json!({
        "method": request.verb.to_string(),
        "path": request.path,
        "query": query(bound),
        "body": request.body,
    })
}

fn keys(method: &Method, path: &[&str]) -> Option<Vec<String>> {
    let names = method.names_at(path)?;
    Some(names.into_iter().map(|key| key.name).collect())
}

#[test]
fn v2_has_the_size_of_the_sdk() {
    let methods: Vec<_> = catalog::methods(Api::V2).collect();
    let resources: BTreeSet<_> = methods.iter().map(|method| &method.resource).collect();
    let destructive = methods.iter().filter(|m| m.kind == Kind::Destructive);
    let size = (resources.len(), methods.len(), destructive.count());
    assert_eq!(size, (90, 527, 88));
}

#[test]
fn every_wire_case_binds_to_its_first_request() {
    let mut count = 0;
    for line in include_str!("../data/v2-wire.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let method = catalog::find(text(&case["resource"]), text(&case["method"])).unwrap();
        let name = method.full_name();
        let bound = method.bind(case["args"].as_object().unwrap());
        let bound = bound.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(sent(&bound), case["requests"][0], "{name}");
        assert_eq!(json!(method.kind), case["kind"], "{name}");
        let shapes: &[&str] = match &bound.reading {
            Reading::Reply => &["request", "wrap"],
            Reading::Rows => &["iterate"],
            Reading::One { .. } => &["findOne"],
            Reading::Bulk => &["bulk"],
            Reading::Scan { field, value } => {
                assert_eq!(&case["result"][field], value, "{name}");
                &["findScan"]
            }
            Reading::Field(field) => {
                assert_eq!(case["reply"][field], case["result"], "{name}");
                &["bridge"]
            }
        };
        assert!(shapes.contains(&text(&case["shape"])), "{name}");
        count += 1;
    }
    assert_eq!(count, 529);
}

#[test]
fn every_example_binds_and_routes_back() {
    for method in all() {
        let name = method.full_name();
        let bound = bind(method, json!({})).unwrap_or_else(|error| panic!("{name}: {error}"));
        let (found, _) = catalog::route(method.verb, &bound.request.path).unwrap();
        assert_eq!((found.verb, &found.path), (method.verb, &method.path));
    }
}

#[test]
fn every_description_has_every_key() {
    let expected = "resource method name api edition kind verb path signature paged parameters body \
                    fields expand order_by filters counterpart counterpart_edition note example";
    for method in all() {
        let description = method.describe();
        let found = description.as_object().unwrap().keys();
        assert!(found.eq(expected.split(' ')), "{description}");
    }
}

#[test]
fn every_described_option_and_filter_is_sent() {
    for method in all() {
        let description = method.describe();
        let mut given = Vec::new();
        for option in ["fields", "expand", "order_by"] {
            let values = list(&description[option]).iter();
            given.extend(values.map(|value| json!({option: value})));
        }
        let filters = list(&description["filters"]).iter().map(|filter| {
            let value = match text(&filter["type"]).rsplit(' ').next().unwrap() {
                "integer" => "7",
                "boolean" => "false",
                "string" => "a+b",
                listed => listed,
            };
            (text(&filter["name"]), value)
        });
        given.extend(Some(filters.collect::<Value>()).filter(|all| all != &json!({})));
        if description["paged"] == true {
            given.push(json!({"per_page": "7"}));
        }
        for params in given {
            let bound = bind(method, json!({"params": params}));
            let sent = query(&bound.unwrap_or_else(|error| panic!("{error}")));
            for (name, value) in params.as_object().unwrap() {
                let key = if name == "roleSlug" { "slug" } else { name };
                assert_eq!(&sent[key], value, "{}", method.full_name());
            }
        }
    }
}

#[test]
fn every_path_id_is_escaped_or_refused() {
    for method in all() {
        let description = method.describe();
        let parameters = list(&description["parameters"]).iter();
        for id in parameters.filter(|parameter| parameter["path_id"] == true) {
            let id = text(&id["name"]);
            for unsafe_id in [json!(""), json!("."), json!(".."), json!([]), json!(null)] {
                assert!(bind(method, json!({id: unsafe_id})).is_err(), "{id}");
            }
            let awkward = "a/b ?#%2e\\é-._~{slug}";
            let path = bind(method, json!({id: awkward})).unwrap().request.path;
            assert!(path.contains("/a%2Fb%20%3F%23%252e%5C%C3%A9-._~%7Bslug%7D/"));
            let (_, ids) = catalog::route(method.verb, &path).unwrap();
            assert!(ids.contains(&(id, awkward.to_owned())), "{path}");
        }
    }
}

/// A case gives changes to the method's example, and either the error or parts of the request.
#[test]
fn arguments_are_sent_or_refused_as_the_cases_say() {
    let mut wrong = Vec::new();
    let cases = include_str!("../data/catalog-cases.jsonl").lines();
    for case in cases.map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let method = catalog::method(text(&case["call"]));
        let found = match method.and_then(|method| bind(method, case["args"].clone())) {
            Ok(bound) => json!({"query": query(&bound), "body": bound.request.body}),
            Err(error) => json!({"error": error.to_string(), "suggestion": error.suggestion()}),
        };
        for key in ["query", "body", "error", "suggestion"] {
            if found[key] != case[key] {
                wrong.push(format!("{key} of {case} is {}", found[key]));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_batch_has_a_limit() {
    for (name, argument, most) in [
        ("workspaces.projects.labels.bulkDelete", "ids", 50),
        (
            "workspaces.projects.cycles.workItems.add",
            "workItemIds",
            100,
        ),
    ] {
        let call = |count| bind(method(name), json!({argument: vec!["id"; count]}));
        assert!(call(most).is_ok());
        let error = call(most + 1).unwrap_err().to_string();
        assert!(error.contains(&format!("at most {most}")), "{error}");
    }
}

#[test]
fn a_huge_name_gets_a_short_error() {
    let huge = "work items\n".repeat(10_000);
    let list = method(&format!("{ITEMS}.list"));
    for error in [
        catalog::find(&huge, "list").unwrap_err(),
        catalog::find(ITEMS, &huge).unwrap_err(),
        bind(list, json!({"params": {"fields": huge}})).unwrap_err(),
    ] {
        let error = error.to_string();
        assert!(error.len() < 400 && !error.contains('\n'), "{error}");
    }
}

#[test]
fn kinds_follow_verbs_and_counterparts() {
    for method in all() {
        let name = method.full_name();
        assert_eq!(
            method.kind == Kind::Read,
            method.verb == Verb::Get,
            "{name}"
        );
        if method.verb == Verb::Delete && method.name != "unarchive" {
            assert_eq!(method.kind, Kind::Destructive, "{name}");
        }
        if let Some(twin) = method.counterpart() {
            assert_eq!((twin.api, twin.kind), (Api::V1, method.kind), "{name}");
        }
    }
    let reversible = all().filter(|method| method.reversible);
    let reversible: Vec<_> = reversible.map(Method::full_name).collect();
    let expected = ["v1.", ""].map(|api| {
        ["cycles", "modules"].map(|of| format!("{api}workspaces.projects.{of}.workItems.remove"))
    });
    assert_eq!(reversible, expected.concat());
}

#[test]
fn scopes_name_what_exists() {
    for method in all() {
        let name = method.full_name();
        match &method.scope {
            ProjectSource::Argument(id) | ProjectSource::Key(id) => {
                assert!(method.takes(id), "{name}")
            }
            ProjectSource::Rows(_) => assert_eq!(method.kind, Kind::Read, "{name}"),
            ProjectSource::NoProject | ProjectSource::Unknown => {
                assert!(!method.takes("project"), "{name}")
            }
        }
    }
    let directory = &catalog::directory().projects;
    let projects = method(&directory.list);
    assert_eq!(projects.scope, ProjectSource::Rows("id".into()));
    let fields = json!({"fields": ["id", directory.identifier_field]});
    let bound = bind(projects, json!({"params": fields})).unwrap();
    assert_eq!(bound.reading, Reading::Rows);
}

#[test]
fn v1_shares_the_parameter_names_of_v2() {
    for twin in catalog::methods(Api::V1) {
        let Ok(method) = catalog::method(&twin.full_name()["v1.".len()..]) else {
            continue;
        };
        // In v1 a project has one estimate, which has no id. Dependencies have a counterpart in every edition.
        if matches!(&*twin.rows, "estimates" | "dependencies") {
            continue;
        }
        let ids = |method: &Method| {
            let ids = method.path.split('/').filter(|part| part.starts_with('{'));
            ids.map(str::to_owned).collect::<BTreeSet<_>>()
        };
        assert!(ids(twin).is_superset(&ids(method)), "{}", twin.full_name());
        assert_eq!(method.counterpart().unwrap().full_name(), twin.full_name());
    }
}

#[test]
fn a_route_prefers_fixed_segments_and_plain_lists() {
    let name = |path| catalog::route(Verb::Get, path).map(|(method, _)| method.name.as_str());
    assert_eq!(
        name("/api/v1/workspaces/a/work-items/search/"),
        Some("search")
    );
    assert_eq!(name("/api/v2/workspaces/a/projects/"), Some("list"));
    assert_eq!(name("/api/v1/workspaces/a/projects"), None);
    assert_eq!(name("/api/v1/workspaces//projects/"), None);
}

#[test]
fn a_sibling_has_the_same_path() {
    let create = method(&format!("v1.{ITEMS}.create"));
    assert_eq!(create.sibling(Verb::Get).unwrap().shape, Shape::Request);
    assert_eq!(create.sibling(Verb::Get).unwrap().name, "list");
    assert!(create.sibling(Verb::Delete).is_none());
}

#[test]
fn names_are_known_at_every_depth() {
    let create = method("v1.workspaces.projects.intakes.create");
    assert_eq!(keys(create, &[]).unwrap(), ["slug", "project", "data"]);
    assert_eq!(keys(create, &["data"]).unwrap(), ["issue"]);
    let item = create.names_at(&["data", "issue"]).unwrap();
    let required = item.iter().filter(|key| key.required);
    assert!(required.map(|key| &key.name).eq(["name"]));
    assert_eq!(keys(create, &["data", "issue", "description_json"]), None);
    assert_eq!(keys(create, &["project"]), None);

    let cycles = method("v1.workspaces.projects.cycles.list");
    assert_eq!(
        keys(cycles, &["params", "filters"]).unwrap(),
        ["cycle_view"]
    );
    let params = keys(cycles, &["params"]).unwrap().join(" ");
    assert_eq!(params, "fields expand per_page cursor cycle_view filters");
}

#[test]
fn search_puts_what_was_meant_first() {
    let cases = include_str!("../data/catalog-searches.txt").lines();
    let wrong: Vec<_> = cases
        .filter_map(|line| {
            let (query, expected) = line.split_once(" => ").unwrap();
            let api = [Api::V2, Api::V1][usize::from(expected.starts_with("v1."))];
            let offer = if api == Api::V1 {
                COMMUNITY
            } else {
                Offer::ALL
            };
            let found = &catalog::search(offer, Some(api), query)["resources"];
            assert!(list(found).len() <= 8, "{query}");
            let first = found[0]["resource"].as_str().unwrap_or("nothing");
            (first != expected).then(|| format!("{line}, not {first}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_job_in_everyday_words_leads_to_its_method_or_to_what_is_lacking() {
    let cases = include_str!("../data/catalog-jobs.txt").lines();
    let wrong: Vec<_> = cases
        .filter_map(|line| {
            let (query, expected) = line.split_once(" => ").unwrap();
            let found = catalog::search(COMMUNITY, None, query);
            let answer = match found["lacking"]["name"].as_str() {
                Some(name) => format!("lacks {name}"),
                None => found["best"]["name"]
                    .as_str()
                    .unwrap_or("nothing")
                    .to_owned(),
            };
            let answer = answer.replace("v1.", "").replace("workspaces.", "");
            (answer != expected).then(|| format!("{line}, not {answer}"))
        })
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn every_paid_v1_method_sends_what_the_sdk_sends() {
    let mut untested: BTreeSet<_> = catalog::methods(Api::V1)
        .filter(|method| method.edition != Edition::Community && method.shape != Shape::Iterate)
        .map(Method::full_name)
        .collect();
    for line in include_str!("../data/v1-paid-wire.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = text(&case["call"]);
        let bound = method(name).bind(case["args"].as_object().unwrap());
        let bound = bound.unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(sent(&bound), case["request"], "{name}");
        assert!(untested.remove(name));
    }
    assert_eq!(untested, BTreeSet::new());
}

#[test]
fn search_finds_each_resource_by_its_path_and_all_without_a_query() {
    for api in [Api::V1, Api::V2] {
        let everything = search(api, " ");
        let count = list(&everything).iter().map(|r| list(&r["methods"]).len());
        assert_eq!(count.sum::<usize>(), catalog::methods(api).count());
        for resource in list(&everything) {
            let path = text(&resource["resource"]);
            assert_eq!(&search(api, path)[0], resource);
        }
    }
    let found = search(Api::V2, "cycle work items");
    assert_eq!(
        found[0]["signatures"][0],
        "add(slug, project, cycle, workItemIds)"
    );
}
