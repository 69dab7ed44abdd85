//! An agent's SQL can only read, only the documented tables, and only what the gate allows.

use plane_mcp::caller::Limits;
use serde_json::json;

use crate::harness::{Sandbox, assert_has};
use crate::rig::Rig;

#[tokio::test]
async fn nothing_but_a_select_of_the_public_tables_runs() {
    let rig = Rig::new(json!({})).await;
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("copy.db");
    for sql in [
        &format!("ATTACH '{}' AS other", file.display()),
        &format!("VACUUM INTO '{}'", file.display()),
        "PRAGMA database_list",
        "SELECT * FROM pragma_database_list",
        "SELECT * FROM sqlite_schema",
        "SELECT * FROM (SELECT 'kept' AS name) JOIN sqlite_schema USING (name)",
        "SELECT count(*) FROM dbstat",
        "SELECT * FROM kept",
        "SELECT * FROM main.rows_1",
        "SELECT * FROM _items",
        "WITH items AS (SELECT * FROM _items) SELECT * FROM items",
        "SELECT load_extension('x')",
        "DELETE FROM items",
        "DELETE FROM items RETURNING key",
        "CREATE TEMP TABLE t (a)",
        "SELECT 1; SELECT 2",
        "EXPLAIN SELECT * FROM items",
        "BEGIN",
        "-- nothing",
    ] {
        let error = rig.error("plane_query", json!({"sql": sql})).await;
        assert!(
            [
                "Only one SELECT",
                "is empty",
                "no such table",
                "not authorized"
            ]
            .iter()
            .any(|cause| error.contains(cause)),
            "{sql}: {error}"
        );
    }
    let details = json!({"sql": "SELECT 1", "details": "1) UNION SELECT key FROM _items WHERE (1"});
    assert_has(
        &rig.error("plane_query", details).await,
        &["no such table: _items"],
    );
    assert!(!file.exists());
}

#[tokio::test]
async fn a_runaway_statement_is_stopped_and_the_next_one_runs() {
    let rig = Rig::new(json!({})).await;
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";
    for (sql, cause) in [
        (format!("{endless} SELECT count(*) FROM n"), "stopped after"),
        (
            "SELECT length(zeroblob(1000000000) || '')".to_owned(),
            "too big",
        ),
    ] {
        assert_has(
            &rig.error("plane_query", json!({"sql": sql})).await,
            &[cause],
        );
    }
    let next = json!({"sql": "SELECT title FROM items WHERE key = 'acme-116'"});
    assert_eq!(rig.ok("plane_query", next).await, "title\nAdd a dark theme");
}

#[tokio::test]
async fn held_rows_of_other_projects_stay_hidden() {
    let mut rig = Rig::new(json!({})).await;
    let keys = "SELECT key FROM items UNION SELECT parent FROM items UNION SELECT key FROM comments
        UNION SELECT key FROM labels UNION SELECT key FROM cycle_items UNION SELECT other FROM relations
        UNION SELECT new FROM history UNION SELECT project || '-' FROM members UNION SELECT project || '-' FROM cycles";
    let calls = [
        ("plane_query", json!({"sql": keys})),
        ("plane_search_issues", json!({"query": "login"})),
        (
            "plane_search_issues",
            json!({"similar_to": "login service leaks"}),
        ),
    ];
    for (tool, args) in &calls {
        assert_has(&rig.ok(tool, args.clone()).await, &["ENG-"]);
    }
    rig.caller.limits = Limits {
        projects: vec!["ACME".into()],
        ..Limits::default()
    };
    for (tool, args) in calls {
        let reply = rig.ok(tool, args).await;
        assert!(!reply.contains("ENG-") && !reply.contains("3D-"), "{reply}");
    }
}

/// In a process of its own, because the cap is for all of SQLite.
#[test]
fn a_statement_that_hoards_memory_is_stopped() {
    let sql = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT zeroblob(900000) || i FROM n ORDER BY 1";
    let error = Sandbox::new().run(&["--demo", "query", sql]).fails(1);
    // A busy machine may run out of time first.
    assert!(
        error.contains("too much memory") || error.contains("stopped after"),
        "{error}"
    );
}
