//! Saved files: nothing outside the folder is written, and nothing of the user's is replaced.

use std::fs;
use std::path::Path;

use plane_mcp::environment::AllowedFiles;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::assert_has;
use crate::rig::Rig;

async fn start(options: Value) -> (Rig, TempDir) {
    let (mut rig, temp) = (Rig::new(options).await, TempDir::new().unwrap());
    rig.caller.allowed_files = AllowedFiles::new(vec![temp.path().to_owned()]);
    rig.caller.temp_dir = Some(temp.path().to_owned());
    (rig, temp)
}

async fn save(rig: &Rig, dir: Option<&Path>) -> String {
    let args = json!({"key": "ACME-130", "dir": dir, "attachments": true});
    rig.call("plane_get_issue_images", args).await.text
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> = entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

const SAVED: [&str; 4] = [
    "attachment-checkout.log",
    "image-1.png",
    "image-2.png",
    "image-4.png",
];

#[tokio::test]
async fn a_given_dir_is_created_and_saving_again_adds_nothing() {
    let (rig, temp) = start(json!({})).await;
    let dir = temp.path().join("new/folder");
    assert_eq!(save(&rig, Some(&dir)).await, save(&rig, Some(&dir)).await);
    assert_eq!(names(&dir), SAVED);
    assert_eq!(names(temp.path()), ["new"]);
}

#[tokio::test]
async fn only_images_go_to_a_dir_outside_the_allowed_folders() {
    let (rig, _allowed) = start(json!({})).await;
    let outside = TempDir::new().unwrap();
    assert_has(&save(&rig, Some(outside.path())).await, &["PLANE_FILES"]);
    assert_eq!(names(outside.path()), SAVED[1..]);
}

#[tokio::test]
async fn a_dry_run_saves_no_file() {
    let (mut rig, temp) = start(json!({})).await;
    rig.caller.make_dry_run();
    for dir in [None, Some(temp.path().join("new"))] {
        assert_has(
            &save(&rig, dir.as_deref()).await,
            &["image-1.png", "no file was saved"],
        );
    }
    assert_eq!(names(temp.path()), [""; 0]);
}

#[tokio::test]
async fn a_different_file_in_a_given_dir_is_kept() {
    let (rig, temp) = start(json!({})).await;
    let own = temp.path().join("image-1.png");
    fs::write(&own, "mine").unwrap();
    fs::create_dir(temp.path().join("image-2.png")).unwrap();
    assert_has(
        &save(&rig, Some(temp.path())).await,
        &["image-1-2.png", "image-2-2.png"],
    );
    assert_eq!(fs::read_to_string(own).unwrap(), "mine");
}

#[tokio::test]
async fn a_relative_dir_or_a_file_is_refused() {
    let (rig, temp) = start(json!({})).await;
    assert_has(
        &save(&rig, Some(Path::new("pictures"))).await,
        &["absolute"],
    );
    let file = temp.path().join("file");
    fs::write(&file, "mine").unwrap();
    assert_has(&save(&rig, Some(&file)).await, &["cannot be saved"]);
    assert_eq!(names(temp.path()), ["file"]);
}

#[tokio::test]
async fn an_attachments_name_cannot_leave_the_folder_or_take_an_images() {
    let row = |name| json!({"id": "${ACME-130/trace}", "created_at": "2027-01-01T00:00:00Z", "attributes": {"name": name, "size": 1}});
    let list =
        json!({"path": "*/attachments/", "body": (["../../out.log", "image-1.png"].map(row))});
    let (rig, temp) = start(json!({"replies": [list]})).await;
    save(&rig, None).await;
    let folder = temp.path().join("plane-mcp/ACME-130");
    assert_eq!(
        names(&folder),
        [
            "attachment-image-1.png",
            "attachment-out.log",
            "image-1.png",
            "image-2.png",
            "image-4.png"
        ]
    );
    assert!(
        fs::read(folder.join("image-1.png"))
            .unwrap()
            .starts_with(b"\x89PNG")
    );
    assert_eq!(names(temp.path()), ["plane-mcp"]);
}

#[tokio::test]
async fn a_file_in_place_of_the_default_folder_is_named() {
    let (rig, temp) = start(json!({})).await;
    fs::write(temp.path().join("plane-mcp"), "mine").unwrap();
    assert_has(
        &save(&rig, None).await,
        &["plane-mcp is a file, not a folder"],
    );
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, chown, symlink};

    use super::*;

    #[tokio::test]
    async fn the_default_folder_is_private_even_if_it_was_not() {
        let (rig, temp) = start(json!({})).await;
        let root = temp.path().join("plane-mcp");
        fs::create_dir(&root).unwrap();
        fs::set_permissions(&root, fs::Permissions::from_mode(0o777)).unwrap();
        save(&rig, None).await;
        assert_eq!(names(&root.join("ACME-130")), SAVED);
        for folder in [root.join("ACME-130"), root] {
            assert_eq!(
                fs::metadata(folder).unwrap().permissions().mode() & 0o777,
                0o700
            );
        }
    }

    #[tokio::test]
    async fn a_link_in_place_of_the_default_folder_is_refused() {
        for place in ["plane-mcp", "plane-mcp/ACME-130"] {
            let (rig, temp) = start(json!({})).await;
            let (link, target) = (temp.path().join(place), TempDir::new().unwrap());
            fs::create_dir_all(link.parent().unwrap()).unwrap();
            symlink(target.path(), link).unwrap();
            assert_has(&save(&rig, None).await, &["is a link"]);
            assert!(names(target.path()).is_empty());
        }
    }

    #[tokio::test]
    async fn a_link_in_place_of_a_file_is_not_followed() {
        for given in [false, true] {
            let (rig, temp) = start(json!({})).await;
            let folder = temp.path().join("plane-mcp/ACME-130");
            let (own, missing) = (temp.path().join("own"), temp.path().join("missing"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(&own, "mine").unwrap();
            symlink(&own, folder.join("image-1.png")).unwrap();
            symlink(&missing, folder.join("image-2.png")).unwrap();
            let reply = save(&rig, given.then_some(&folder)).await;
            assert!(!reply.contains("not saved"), "{reply}");
            assert_eq!(fs::read_to_string(own).unwrap(), "mine");
            assert!(!missing.exists());
        }
    }

    #[tokio::test]
    #[ignore = "only root can give a folder away"]
    async fn another_users_folder_is_refused() {
        let (rig, temp) = start(json!({})).await;
        let root = temp.path().join("plane-mcp");
        fs::create_dir(&root).unwrap();
        chown(&root, Some(54_321), None).unwrap();
        assert_has(&save(&rig, None).await, &["belongs to another user"]);
        assert!(names(&root).is_empty());
    }
}
