//! Uploads: which files may be read, and that a refusal comes before the first write.

use std::fs;

use plane_mcp::caller::Files;
use plane_mcp::environment::AllowedFiles;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::assert_has;
use crate::rig::Rig;

const IMAGE: &[u8] = b"GIF89a\x01\x00\x01\x00\r\n--\xff";

async fn start() -> (Rig, TempDir) {
    let (mut rig, folder) = (Rig::new(json!({})).await, TempDir::new().unwrap());
    rig.caller.allowed_files = AllowedFiles::new(vec![folder.path().to_owned()]);
    rig.caller.temp_dir = Some(folder.path().to_owned());
    (rig, folder)
}

fn save(folder: &TempDir, name: &str, content: &[u8]) -> String {
    let path = folder.path().join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, content).unwrap();
    path.display().to_string()
}

fn showing(path: &str) -> Value {
    json!({"project": "ACME", "title": "Bug", "description": format!("![it]({path})"), "format": "markdown"})
}

#[tokio::test]
async fn files_come_back_as_they_were_sent_and_storage_gets_no_key() {
    let (rig, folder) = start().await;
    let mut args = showing(&save(&folder, "Screen Shot.gif", IMAGE));
    args["attach"] = save(&folder, "page.html", b"<html>Hi</html>").into();
    let created = rig.call("plane_create_issue", args).await.text;
    let key = created.split([' ', ':']).nth(1).unwrap();

    let args = json!({"key": key, "attachments": true, "inline": true});
    let files = rig.call("plane_get_issue_images", args).await.files;
    assert_eq!(files[0].bytes, IMAGE, "{created}");
    assert!(files.iter().any(|file| file.bytes == b"<html>Hi</html>"));
    let mut to_storage = rig.plane.take_requests();
    to_storage.retain(|request| request.path == "/uploads");
    assert_eq!(
        Vec::from_iter(to_storage.iter().map(|request| request.had_key)),
        [false; 2]
    );
}

#[tokio::test]
async fn a_move_carries_a_file_of_a_type_that_plane_refuses() {
    let (rig, folder) = start().await;
    let page = save(&folder, "page.html", b"<html>Hi</html>");
    let args = json!({"key": "ACME-116", "text": "See the page.", "attach": page});
    rig.call("plane_add_comment", args).await;
    let args = json!({"key": "ACME-116", "project": "ENG"});
    let moved = rig.call("plane_move_issue", args).await.text;
    let args = json!({"key": "ENG-11", "attachments": true, "inline": true});
    let files = rig.call("plane_get_issue_images", args).await.files;
    assert_eq!(files[0].bytes, b"<html>Hi</html>", "{moved}");
}

#[tokio::test]
async fn one_bad_file_stops_the_call_before_its_first_write() {
    let (mut rig, folder) = start().await;
    let elsewhere = TempDir::new().unwrap();
    let (good, outside) = (
        save(&folder, "a.gif", IMAGE),
        save(&elsewhere, "a.gif", IMAGE),
    );
    let inside = |name| folder.path().join(name).display().to_string();
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut cases = vec![
        (outside.clone(), "PLANE_FILES"),
        (save(&folder, ".b.gif", IMAGE), "hidden"),
        (save(&folder, ".keys/b.gif", IMAGE), "hidden"),
        (save(&folder, "empty.gif", b""), "is empty"),
        (inside("missing.gif"), "cannot be read"),
        (inside(""), "not a regular file"),
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, inside("out.gif")).unwrap();
        std::os::unix::fs::symlink(inside(".b.gif"), inside("in.gif")).unwrap();
        assert!(
            std::process::Command::new("mkfifo")
                .arg(inside("pipe"))
                .status()
                .unwrap()
                .success()
        );
        cases.extend([
            (inside("out.gif"), "PLANE_FILES"),
            (inside("in.gif"), "hidden"),
            (inside("pipe"), "not a regular file"),
        ]);
    }
    for (path, why) in cases {
        let update = json!({"key": "ACME-116", "title": "New", "attach": [good, path]});
        let comment = json!({"key": "ACME-116", "text": "Hi", "attach": [good, path]});
        for (tool, args) in [
            ("plane_create_issue", showing(&path)),
            ("plane_update_issue", update),
            ("plane_add_comment", comment),
        ] {
            assert_has(&rig.call(tool, args).await.text, &[why]);
        }
    }
    let disguised = showing(&save(&folder, "notes.png", b"A secret"));
    assert_has(
        &rig.call("plane_create_issue", disguised).await.text,
        &["notes.png is not", "image"],
    );
    rig.caller.files = Files::Inline;
    assert_has(
        &rig.call("plane_create_issue", showing(&good)).await.text,
        &["data: URL"],
    );
    assert!(
        rig.plane
            .take_requests()
            .iter()
            .all(|request| request.method == "GET")
    );
}

#[tokio::test]
async fn a_file_over_planes_limit_leaves_nothing_behind() {
    let (rig, folder) = start().await;
    let large = save(&folder, "large.log", &vec![b'a'; (5 << 20) + 1]);
    let args = json!({"key": "ACME-116", "title": "New", "attach": large});
    let reply = rig.call("plane_update_issue", args).await;
    assert_has(&reply.text, &["large.log", "5 MiB", "Nothing was changed"]);
    let writes = rig
        .plane
        .take_requests()
        .into_iter()
        .map(|request| request.method);
    assert_eq!(
        Vec::from_iter(writes.filter(|verb| verb != "GET")),
        ["POST", "POST", "DELETE"]
    );
}
