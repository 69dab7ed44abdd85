//! Whatever happens to the mirror's file or its processes, the answer is right.

use std::fs;
use std::path::PathBuf;

use plane_mcp::demo::Demo;
use serde_json::{Value, json};

use crate::harness::{Sandbox, assert_has, plane};

const COUNT: [&str; 4] = [
    "query",
    "--project",
    "BIG",
    "SELECT count(DISTINCT key) AS n FROM items",
];
const RIGHT: &str = "n\n200\n";

fn big(replies: Value) -> Demo {
    plane(json!({"items": 200, "page_size": 40, "replies": replies}))
}

fn mirrors(sandbox: &Sandbox) -> Vec<PathBuf> {
    let files = fs::read_dir(sandbox.path("cache/plane-mcp"))
        .into_iter()
        .flatten();
    let files = files.map(|file| file.unwrap().path());
    files
        .filter(|path| path.extension().is_some_and(|end| end == "mirror"))
        .collect()
}

/// How many pages of a whole read Plane has been asked for since the last look.
fn pages_read(plane: &Demo) -> usize {
    let requests = plane.take_requests().into_iter();
    requests
        .filter(|request| {
            request
                .query
                .get("order_by")
                .is_some_and(|order| order == "sequence_id")
        })
        .count()
}

#[test]
fn a_new_process_checks_a_held_project_with_one_request() {
    let plane = big(json!([]));
    let sandbox = Sandbox::on(&plane);
    assert_has(
        &sandbox.run(&["sync"]).ok(),
        &["The mirror holds", "4 projects"],
    );
    plane.take_requests();
    assert_eq!(sandbox.run(&COUNT).ok(), RIGHT);
    assert_eq!(plane.take_requests().len(), 1);
    let [file] = &mirrors(&sandbox)[..] else {
        panic!()
    };
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(file).unwrap()) & 0o777,
        0o600
    );
    sandbox.run(&["sync", "--clear"]).ok();
    assert!(!file.exists());
}

#[test]
fn a_killed_read_is_resumed() {
    let stuck = json!({"path": "*/work-items/", "query": {"cursor": "40:4:0"}, "times": 1, "delay_ms": 600_000});
    let plane = big(json!([stuck]));
    let sandbox = Sandbox::on(&plane);
    let mut child = sandbox.command(&COUNT).spawn().unwrap();
    let committed = || {
        let database = rusqlite::Connection::open(mirrors(&sandbox).pop()?).ok()?;
        database
            .query_row("SELECT sum(rows) FROM lists", [], |row| {
                row.get::<_, i64>(0)
            })
            .ok()
    };
    let began = std::time::Instant::now();
    while committed() != Some(160) {
        assert!(began.elapsed() < crate::harness::PATIENCE);
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    plane.take_requests();
    assert_eq!(sandbox.run(&COUNT).ok(), RIGHT);
    assert_eq!(pages_read(&plane), 1);
}

#[test]
fn a_plane_that_times_out_on_large_pages_is_read_in_small_ones() {
    let too_slow = json!({"path": "*/work-items/", "query": {"per_page": "1000"}, "status": 504});
    let plane = big(json!([too_slow]));
    assert_eq!(Sandbox::on(&plane).run(&COUNT).ok(), RIGHT);
}

#[test]
fn eight_processes_share_one_read() {
    let plane = big(json!([]));
    let sandbox = Sandbox::on(&plane);
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(sandbox.run(&COUNT).ok(), RIGHT));
        }
    });
    assert_eq!(pages_read(&plane), 5);
}

#[test]
fn a_damaged_or_newer_file_is_made_again() {
    let plane = big(json!([]));
    let sandbox = Sandbox::on(&plane);
    sandbox.run(&COUNT).ok();
    type Damage = fn(&mut Vec<u8>);
    let damages: [Damage; 4] = [
        |bytes| bytes.fill(7),
        |bytes| bytes[8192..].fill(7),
        |bytes| bytes.truncate(20_000),
        // The version, in the file's header.
        |bytes| bytes[63] = 99,
    ];
    for damage in damages {
        let file = mirrors(&sandbox).pop().unwrap();
        // Closing it moves the log into the file.
        let database = rusqlite::Connection::open(&file).unwrap();
        database
            .execute_batch("PRAGMA wal_checkpoint(TRUNCATE)")
            .unwrap();
        drop(database);
        let mut bytes = fs::read(&file).unwrap();
        damage(&mut bytes);
        fs::write(&file, bytes).unwrap();
        plane.take_requests();
        for pages in [5, 0] {
            assert_eq!(sandbox.run(&COUNT).ok(), RIGHT);
            assert_eq!(pages_read(&plane), pages);
        }
    }
}

#[test]
fn a_folder_that_cannot_be_written_means_memory() {
    let plane = big(json!([]));
    let sandbox = Sandbox::on(&plane);
    // Unlike a folder's mode, a file in its place stops root too.
    sandbox.write("cache", "");
    assert_eq!(sandbox.run(&COUNT).ok(), RIGHT);
}

#[cfg(unix)]
#[test]
fn a_full_disk_means_memory() {
    let plane = big(json!([]));
    let sandbox = Sandbox::on(&plane);
    let ours = sandbox.command(&COUNT);
    let mut shell = std::process::Command::new("/bin/sh");
    // No file may grow past 300 blocks, which is room for the names and not for the items.
    shell
        .args(["-c", r#"trap "" XFSZ; ulimit -f 300; exec "$0" "$@""#])
        .arg(ours.get_program())
        .args(COUNT);
    let output = shell
        .env_clear()
        .envs(ours.get_envs().map(|(name, value)| (name, value.unwrap())))
        .output()
        .unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stdout), RIGHT);
    assert_has(
        &String::from_utf8_lossy(&output.stderr),
        &["Keeping rows in memory"],
    );
}

#[test]
fn a_revoked_key_gets_no_rows_and_its_file_is_deleted() {
    let refusal = json!({"detail": "Given API token is not valid"});
    let revoked = json!({"path": "*/work-items/", "query": {"per_page": "25"}, "status": 403, "body": refusal});
    let plane = big(json!([revoked]));
    let sandbox = Sandbox::on(&plane);
    assert_eq!(sandbox.run(&COUNT).ok(), RIGHT);
    let error = sandbox.run(&COUNT).fails(1);
    assert!(error.contains("key") && !error.contains("200"), "{error}");
    assert!(mirrors(&sandbox).is_empty());
}
