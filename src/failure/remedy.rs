//! What to do about a failure that a setting causes. The words depend on who reads them.

/// Who reads a reply.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Audience {
    /// Someone who started this process, and can change its settings.
    #[default]
    Owner,
    /// Someone who reaches a server that another person runs.
    Hosted,
}

impl Audience {
    /// What a message calls a setting: its variable for the owner, and plain words for anyone else.
    pub fn calls<'a>(self, variable: &'a str, in_words: &'a str) -> &'a str {
        match self {
            Self::Owner => variable,
            Self::Hosted => in_words,
        }
    }
}

/// What would mend a failure.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remedy {
    /// There is no key.
    AddKey,
    /// The Plane at this URL does not accept the key.
    ReplaceKey(Box<str>),
    /// No workspace was named.
    AddWorkspace,
    /// The workspace may be the wrong one.
    CheckWorkspace,
    /// Nothing answers at the base URL.
    CheckNetwork,
    /// The certificate's signer is not known.
    TrustCertificate,
    /// Something other than Plane's API answered.
    CheckGateway,
    /// Plane does not have the route.
    CheckRoute,
    /// The answer is JSON, but not Plane's.
    CheckBaseUrl,
    /// The answer is too large to read.
    AskForLess,
}

impl Remedy {
    /// The advice, as whole sentences.
    pub fn words(&self, audience: Audience) -> String {
        let (for_owner, for_hosted) = match self {
            Self::ReplaceKey(url) => {
                return match audience {
                    Audience::Owner => {
                        format!("Set PLANE_API_KEY to a key that is valid on {url}.")
                    }
                    Audience::Hosted => format!("Connect again with a key that is valid on {url}."),
                };
            }
            Self::AddKey => (
                "Create one in Plane, under Profile settings, Personal access tokens, and set PLANE_API_KEY or run `plane-mcp login`.",
                "Create one in Plane, under Profile settings, Personal access tokens, and connect with it.",
            ),
            Self::AddWorkspace => (
                "Send slug, or set PLANE_WORKSPACE: it is the first part of the path in Plane's URLs.",
                "Send slug: it is the first part of the path in Plane's URLs.",
            ),
            Self::CheckWorkspace => (
                "Check PLANE_WORKSPACE, or send slug.",
                "Send the right one as slug.",
            ),
            Self::CheckNetwork => ("Check PLANE_BASE_URL and the network.", TELL_THE_HOST),
            Self::TrustCertificate => (
                "If a private CA signed it, add that CA to the system's store, or on Linux set SSL_CERT_FILE to its PEM file.",
                TELL_THE_HOST,
            ),
            Self::CheckGateway => (
                "Check PLANE_BASE_URL, and set PLANE_HEADERS if a gateway wants a login.",
                TELL_THE_HOST,
            ),
            Self::CheckRoute => (
                "PLANE_BASE_URL has a wrong path, an id is not a UUID, or this Plane is too old for it.",
                "An id is not a UUID, or this Plane is too old for it.",
            ),
            Self::CheckBaseUrl => ("Check PLANE_BASE_URL.", TELL_THE_HOST),
            Self::AskForLess => return "Ask for fewer fields or rows.".to_owned(),
        };
        match audience {
            Audience::Owner => for_owner.to_owned(),
            Audience::Hosted => for_hosted.to_owned(),
        }
    }
}

const TELL_THE_HOST: &str = "If this goes on, tell whoever runs this server.";
