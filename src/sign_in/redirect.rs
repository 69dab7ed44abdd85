//! Which addresses a code may be sent to.

use url::Url;

use crate::client::is_loopback;

const MAX_URI_BYTES: usize = 1024;
/// Schemes that a browser runs or reads itself, where any other opens an app.
const BROWSER_SCHEMES: [&str; 11] = [
    "about",
    "blob",
    "data",
    "file",
    "filesystem",
    "ftp",
    "javascript",
    "vbscript",
    "view-source",
    "ws",
    "wss",
];

/// `text` as a URL, if it is HTTPS, HTTP on loopback, or an app's own scheme.
pub fn parse(text: &str) -> Option<Url> {
    let url = Url::parse(text).ok()?;
    let is_plain = text.len() <= MAX_URI_BYTES
        && url.fragment().is_none()
        && url.username().is_empty()
        && url.password().is_none();
    let is_safe = match url.scheme() {
        "http" => is_loopback(&url),
        scheme => !BROWSER_SCHEMES.contains(&scheme),
    };
    (is_plain && is_safe).then_some(url)
}

/// The match is exact, except that an app on the person's computer takes whichever port is free (RFC 8252).
pub fn matches(registered: &str, requested: &str) -> bool {
    let without_port = |text| {
        let mut url = parse(text).filter(|url| url.scheme() == "http")?;
        url.set_port(None).ok().map(|()| url)
    };
    registered == requested
        || without_port(registered).is_some_and(|url| Some(url) == without_port(requested))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_https_loopback_and_apps_are_accepted() {
        for uri in [
            "https://a.example/x?y=1",
            "http://[::1]:1/",
            "cursor://app/back",
            "com.example:/back",
        ] {
            assert!(parse(uri).is_some(), "{uri}");
        }
        for uri in [
            "http://a.example/",
            "http://localhost.a.example/",
            "https://a.example@b.example/",
            "https://a.example/#x",
            " JavaScript:alert(1)",
            "data:text/html,x",
            "/back",
        ] {
            assert!(parse(uri).is_none(), "{uri}");
        }
    }

    #[test]
    fn only_the_port_of_loopback_may_differ() {
        assert!(matches(
            "http://localhost/back",
            "http://localhost:3118/back"
        ));
        for (registered, requested) in [
            ("http://localhost/back", "http://localhost:3118/other"),
            ("https://a.example/back", "https://a.example:444/back"),
            ("https://a.example/back", "https://a.example/back/"),
            ("https://a.example/back", "https://a.example/back?next=x"),
        ] {
            assert!(!matches(registered, requested), "{requested}");
        }
    }
}
