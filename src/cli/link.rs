//! Finding the base URL and the workspace in any link to Plane that a person pastes.

use anyhow::{Context, Result};
use url::Url;

/// The most path segments that a Plane under a sub-path is looked for behind.
const MAX_SUB_PATH: usize = 3;
/// The first segments of Plane's pages that are in no workspace.
const NOT_WORKSPACES: [&str; 9] = [
    "accounts",
    "create-workspace",
    "god-mode",
    "invitations",
    "onboarding",
    "profile",
    "settings",
    "sign-up",
    "spaces",
];

/// One way to read a link.
#[derive(Debug, PartialEq)]
pub struct Reading {
    pub base_url: String,
    pub workspace: Option<String>,
}

/// The ways to read `link`, likeliest first: only Plane can tell a sub-path from a workspace.
/// All have the link's own origin.
pub fn readings(link: &str) -> Result<Vec<Reading>> {
    let link = link.trim().trim_matches(['<', '>', '"', '\'']);
    let scheme = if link.contains("://") { "" } else { "https://" };
    let url = Url::parse(&format!("{scheme}{link}")).ok();
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https"));
    let url =
        url.context("That is not a link to Plane, such as https://plane.example.com/acme.")?;
    let origin = url.origin().ascii_serialization();
    let segments: Vec<_> = url.path().split('/').filter(|s| !s.is_empty()).collect();
    let splits = (0..=MAX_SUB_PATH).filter_map(|count| segments.split_at_checked(count));
    let reading = |(sub_path, page): (&[&str], &[&str])| Reading {
        base_url: [&[origin.as_str()], sub_path].concat().join("/"),
        workspace: workspace_of(page).map(str::to_owned),
    };
    Ok(splits.map(reading).collect())
}

fn workspace_of<'a>(page: &[&'a str]) -> Option<&'a str> {
    match page {
        ["api", _, "workspaces", slug, ..] => Some(slug),
        [slug, ..] if *slug != "api" && !NOT_WORKSPACES.contains(slug) => Some(slug),
        _ => None,
    }
}

/// The workspace that an answer names: a slug, or a link into the Plane at `web_url`.
pub fn workspace(answer: &str, web_url: &str) -> Option<String> {
    let answer = answer.trim().trim_matches('/');
    if !answer.contains('/') {
        return Some(answer.to_owned()).filter(|slug| !slug.is_empty());
    }
    let mut readings = readings(answer).ok()?.into_iter();
    readings
        .find(|reading| reading.base_url == web_url)?
        .workspace
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likeliest_reading_has_no_sub_path() {
        for (link, workspace) in [
            ("plane.test", None),
            (
                " <https://Plane.test/acme/browse/ACME-1/?tab=x#y> ",
                Some("acme"),
            ),
            ("https://plane.test/settings/profile/api-tokens", None),
            ("https://plane.test/api/v1/", None),
            (
                "https://plane.test/api/v1/workspaces/acme/projects/",
                Some("acme"),
            ),
        ] {
            let expected = Reading {
                base_url: "https://plane.test".to_owned(),
                workspace: workspace.map(str::to_owned),
            };
            assert_eq!(readings(link).unwrap()[0], expected, "{link}");
        }
        assert!(readings("ftp://plane.test").is_err());
    }

    #[test]
    fn a_workspace_is_a_slug_or_a_link_into_the_same_plane() {
        let web_url = "http://intranet.test/plane";
        for answer in ["acme", "/acme/", "http://intranet.test/plane/acme/projects"] {
            assert_eq!(workspace(answer, web_url).as_deref(), Some("acme"));
        }
        assert_eq!(workspace("http://other.test/plane/acme", web_url), None);
    }
}
