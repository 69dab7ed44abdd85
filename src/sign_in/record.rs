//! One sign-in as it is stored, and the rules by which its code and tokens are used.
//!
//! The record holds no secret. For each live token it has a hash, and a copy of the grant that only
//! that token opens. Later releases must read this form: add only fields that have a default.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::protocol::Refusal;
use super::secret::{Token, hash, random};

const CODE_SECONDS: i64 = 120;
/// A sign-in ends once it has not been refreshed for this long.
const REFRESH_SECONDS: i64 = 30 * 86_400;
/// How long a client may repeat a refresh whose answer it lost.
const RETRY_SECONDS: i64 = 30;
/// Calls may be in flight with the access tokens before the latest.
const MAX_ACCESS_TOKENS: usize = 3;

pub const UNKNOWN: Refusal = Refusal::Grant("The code or token is unknown, expired or revoked.");

/// What a person allowed.
#[derive(Clone, Serialize, Deserialize)]
pub struct Grant {
    pub key: String,
    /// The key's owner, for the log.
    pub person: String,
    pub workspace: String,
    pub read_only: bool,
    /// Identifiers. Empty means all.
    pub projects: Vec<String>,
}

/// Who may use a sign-in, and where.
#[derive(Clone, Serialize, Deserialize)]
pub struct Binding {
    pub client_id: String,
    pub client_secret_hash: Option<String>,
    pub redirect_uri: String,
    pub challenge: String,
    pub resource: String,
    pub plane: String,
}

/// The tokens that one exchange gives.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Issued {
    pub access: String,
    pub refresh: String,
    pub expires_in: u64,
}

/// What became of a code or refresh token that belongs to a record.
#[derive(Debug, PartialEq)]
pub enum Exchange {
    /// The record has changed, and must be stored before the tokens are given out.
    Issued(Issued),
    /// The same tokens as a moment ago.
    Repeated(Issued),
    /// Someone else may hold a copy of it, so the sign-in must end.
    Reused,
}

#[derive(Serialize, Deserialize)]
struct Slot {
    hash: String,
    expires: i64,
    sealed: String,
}

impl Slot {
    fn new(token: &Token, value: &impl Serialize, expires: i64) -> Result<Self, Refusal> {
        Ok(Self {
            hash: token.hash(),
            expires,
            sealed: token.seal(value)?,
        })
    }

    fn open<T: serde::de::DeserializeOwned>(&self, token: &Token, now: i64) -> Option<T> {
        (now < self.expires && self.hash == token.hash()).then(|| token.open(&self.sealed))?
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub binding: Binding,
    code_hash: String,
    family_hash: Option<String>,
    /// What the next exchange takes: the code at first, then the latest refresh token.
    next: Slot,
    /// The refresh token before that, with the tokens that it gave.
    previous: Option<Slot>,
    /// The latest first.
    access: Vec<Slot>,
}

impl Record {
    pub fn new(binding: Binding, grant: &Grant, code: &Token, now: i64) -> Result<Self, Refusal> {
        Ok(Self {
            binding,
            code_hash: code.hash(),
            family_hash: None,
            next: Slot::new(code, grant, now + CODE_SECONDS)?,
            previous: None,
            access: Vec::new(),
        })
    }

    /// How long the store must keep the record.
    pub fn lifetime(&self, now: i64) -> Duration {
        Duration::from_secs(self.next.expires.abs_diff(now))
    }

    pub fn open(&self, access: &Token, now: i64) -> Option<Grant> {
        self.access.iter().find_map(|slot| slot.open(access, now))
    }

    /// Whether `token` is one of the access tokens, or any refresh token that there has been.
    pub fn knows(&self, token: &Token) -> bool {
        self.is_refresh(token) || self.access.iter().any(|slot| slot.hash == token.hash())
    }

    fn is_refresh(&self, token: &Token) -> bool {
        self.family_hash.is_some() && token.family().map(hash) == self.family_hash
    }

    pub fn redeem(
        &mut self,
        code: &Token,
        verifier: &str,
        now: i64,
        lifetime: Duration,
    ) -> Result<Exchange, Refusal> {
        if code.hash() != self.code_hash {
            return Err(UNKNOWN);
        }
        // This comes first, so that someone who has only seen the code cannot end the sign-in.
        if hash(verifier) != self.binding.challenge {
            return Err(Refusal::Grant(
                "code_verifier does not match the challenge.",
            ));
        }
        if self.family_hash.is_some() {
            return Ok(Exchange::Reused);
        }
        let issued = self.rotate(code, &random::<16>()?, now, lifetime)?;
        Ok(Exchange::Issued(issued))
    }

    pub fn refresh(
        &mut self,
        token: &Token,
        now: i64,
        lifetime: Duration,
    ) -> Result<Exchange, Refusal> {
        let family = token
            .family()
            .filter(|_| self.is_refresh(token))
            .ok_or(UNKNOWN)?;
        if token.hash() != self.next.hash {
            let repeated = self
                .previous
                .as_ref()
                .and_then(|slot| slot.open(token, now));
            return Ok(repeated.map_or(Exchange::Reused, Exchange::Repeated));
        }
        let issued = self.rotate(token, family, now, lifetime)?;
        self.previous = Some(Slot::new(token, &issued, now + RETRY_SECONDS + 1)?);
        Ok(Exchange::Issued(issued))
    }

    fn rotate(
        &mut self,
        spent: &Token,
        family: &str,
        now: i64,
        lifetime: Duration,
    ) -> Result<Issued, Refusal> {
        let grant: Grant = self.next.open(spent, now).ok_or(UNKNOWN)?;
        let access = Token::new(spent.grant_id(), None)?;
        let refresh = Token::new(spent.grant_id(), Some(family))?;
        // `now` is rounded down, and a token must last as long as the client is told.
        let expires = (now + 1).saturating_add_unsigned(lifetime.as_secs());
        self.access.retain(|slot| now < slot.expires);
        self.access.truncate(MAX_ACCESS_TOKENS - 1);
        self.access.insert(0, Slot::new(&access, &grant, expires)?);
        self.next = Slot::new(&refresh, &grant, now + REFRESH_SECONDS)?;
        self.family_hash = Some(hash(family));
        Ok(Issued {
            access: access.expose().to_owned(),
            refresh: refresh.expose().to_owned(),
            expires_in: lifetime.as_secs(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOUR: Duration = Duration::from_secs(3600);

    fn token(text: &str) -> Token {
        Token::read(text).unwrap()
    }

    fn consented() -> (Record, Token) {
        let binding = Binding {
            client_id: "client".into(),
            client_secret_hash: None,
            redirect_uri: "https://app.example/back".into(),
            challenge: hash("verifier"),
            resource: "https://mcp.example/mcp".into(),
            plane: "https://plane.example".into(),
        };
        let grant = Grant {
            key: "the-key".into(),
            person: "maya@example.com".into(),
            workspace: "acme".into(),
            read_only: true,
            projects: vec!["ACME".into()],
        };
        let code = Token::new("id", None).unwrap();
        (Record::new(binding, &grant, &code, 0).unwrap(), code)
    }

    fn issued(exchange: Result<Exchange, Refusal>) -> Issued {
        match exchange {
            Ok(Exchange::Issued(issued)) => issued,
            other => panic!("{other:?}"),
        }
    }

    fn signed_in() -> (Record, Issued) {
        let (mut record, code) = consented();
        let tokens = issued(record.redeem(&code, "verifier", 0, HOUR));
        (record, tokens)
    }

    #[test]
    fn codes_and_tokens_expire() {
        let (mut record, code) = consented();
        assert_eq!(record.redeem(&code, "verifier", 120, HOUR), Err(UNKNOWN));
        let (mut record, tokens) = signed_in();
        assert!(record.open(&token(&tokens.access), 3600).is_some());
        assert!(record.open(&token(&tokens.access), 3601).is_none());
        let late = record.refresh(&token(&tokens.refresh), REFRESH_SECONDS, HOUR);
        assert_eq!(late, Err(UNKNOWN));
    }

    #[test]
    fn a_refresh_can_be_repeated_for_thirty_seconds() {
        let (mut record, first) = signed_in();
        let first = token(&first.refresh);
        let second = issued(record.refresh(&first, 100, HOUR));
        assert_eq!(
            record.refresh(&first, 130, HOUR),
            Ok(Exchange::Repeated(second))
        );
        assert_eq!(record.refresh(&first, 131, HOUR), Ok(Exchange::Reused));
    }

    #[test]
    fn no_kind_of_token_passes_for_another_or_fakes_a_reuse() {
        let (mut record, code) = consented();
        assert!(record.open(&code, 0).is_none());
        assert_eq!(record.refresh(&code, 0, HOUR), Err(UNKNOWN));
        let tokens = issued(record.redeem(&code, "verifier", 0, HOUR));
        assert!(record.open(&token(&tokens.refresh), 0).is_none());
        assert_eq!(
            record.redeem(&token(&tokens.refresh), "verifier", 0, HOUR),
            Err(UNKNOWN)
        );
        for fake in [&tokens.access, &format!("{}.x", tokens.access)] {
            assert_eq!(record.refresh(&token(fake), 0, HOUR), Err(UNKNOWN));
        }
    }

    /// The file is a record that 0.2.0 wrote, with its tokens. It must never be made again.
    #[test]
    fn a_sign_in_of_the_first_release_still_opens() {
        let text = include_str!("../../tests/data/sign-in-0.2.0.json");
        let (mut record, tokens): (Record, Issued) = serde_json::from_str(text).unwrap();
        let renewed = issued(record.refresh(&token(&tokens.refresh), 9, HOUR));
        for access in [tokens.access, renewed.access] {
            let grant = record.open(&token(&access), 9).unwrap();
            assert_eq!((&*grant.key, grant.read_only), ("the-key", true));
            assert_eq!(grant.projects, ["ACME"]);
        }
    }
}
