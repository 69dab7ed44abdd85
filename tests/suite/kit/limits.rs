//! Kits that are very large, and templates that would never end.

use serde_json::json;

use super::{load, reply};

async fn run(steps: serde_json::Value, output: &str) -> String {
    let tool = json!({"description": "T.", "steps": steps, "output": output});
    let kit = json!({"extends": "none", "tools": {"t": tool}}).to_string();
    reply(&[("kit.yaml", &kit)], "t", json!({})).await
}

#[tokio::test]
async fn depth_is_refused_before_it_overflows_the_stack() {
    for (opening, link, closing, limit) in [
        ("{{ ", "not ", "now }}", "250 operators"),
        ("{{ now", " | upper", " }}", "250 operators"),
        ("{{ now", ".a", " }}", "250 operators"),
        ("{{ ", "(", " }}", "250 operators"),
        (
            "{% if now %}",
            "{% elif now %}",
            "{% endif %}",
            "100 `elif`",
        ),
        ("", "{% if now %}", "", "recursion limit"),
    ] {
        let said = run(
            json!({}),
            &format!("{opening}{}{closing}", link.repeat(20_000)),
        )
        .await;
        assert!(said.contains(limit), "{link}: {said}");
    }
    let deepest = format!(
        "{}{{{{ 0{} }}}}{}",
        "{% if now %}".repeat(100),
        " + [1] | length".repeat(80),
        "{% endif %}".repeat(100)
    );
    assert_eq!(run(json!({}), &deepest).await, "80");
}

#[tokio::test]
async fn a_value_that_holds_itself_is_refused() {
    let output = "{% set ns = namespace() %}{% set ns.x = ns %}{{ ns }}";
    assert!(run(json!({}), output).await.contains("200 levels"));
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (1..=count).map(|at| line(at) + "\n").collect()
}

#[test]
fn thousands_of_steps_and_routines_load() {
    let routines = numbered(3000, |at| format!("  r{at}: {{result: {at}}}"));
    let steps = numbered(3000, |at| {
        format!("      s{at}: {{when: s{}, use: r{at}}}", at - 1)
    });
    let kit = format!(
        "extends: none\nroutines:\n{routines}tools:\n  t:\n    description: T.\n    output: x\n    steps:\n      s0: {{let: 1}}\n{steps}"
    );
    assert_eq!(
        load(&kit)
            .unwrap()
            .tools()
            .next()
            .unwrap()
            .block
            .steps
            .len(),
        3001
    );
    let report = load(&kit.replace("use: r", "use: x")).unwrap_err();
    assert!(report.ends_with("more than 50 mistakes: the others are not shown"));
}

#[test]
fn a_long_chain_of_routines_is_refused() {
    let routines = numbered(3000, |at| {
        format!("  r{}: {{steps: {{a: {{use: r{at}}}}}}}", at - 1)
    });
    let report = load(&format!(
        "extends: none\nroutines:\n{routines}  r3000: {{}}"
    ))
    .unwrap_err();
    assert!(report.contains("at most 24 deep"), "{report}");
}

#[tokio::test]
async fn a_file_over_a_mebibyte_is_refused() {
    let said = reply(
        &[("kit.yaml", &"# padding\n".repeat(110_000))],
        "t",
        json!({}),
    )
    .await;
    assert!(said.contains("1 MiB"), "{said}");
}
