//! Reads one JSON-RPC message. What cannot be read gets an error with the request's id, so that no
//! client waits for an answer that will never come.

use std::fmt;

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};
use serde::Deserializer;
use serde::de::{IgnoredAny, MapAccess, Visitor};
use serde_json::error::Category;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Why a message was not read.
pub(super) struct Unreadable {
    /// The error to answer with.
    pub answer: Box<ServerJsonRpcMessage>,
    /// Whether it was plainly a notification, whose sender expects no answer.
    pub is_notification: bool,
}

pub(super) fn read(bytes: &[u8]) -> Result<ClientJsonRpcMessage, Unreadable> {
    let bytes = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes);
    serde_json::from_slice(bytes).map_err(|error| {
        let error = if error.classify() == Category::Data {
            ErrorData::invalid_request("This is not a JSON-RPC 2.0 message of MCP.", None)
        } else {
            let message = format!(
                "The message is not valid JSON: {error}. It must be UTF-8, and a \\uD83D escape, \
                 which is half an emoji, needs its other half."
            );
            ErrorData::parse_error(message, None)
        };
        refuse(bytes, error)
    })
}

/// Addresses `error` to the sender of `bytes`, which may be broken or cut short.
pub(super) fn refuse(bytes: &[u8], error: ErrorData) -> Unreadable {
    let mut envelope = Envelope::default();
    let text = String::from_utf8_lossy(bytes);
    let is_whole = serde_json::Deserializer::from_str(&text)
        .deserialize_map(&mut envelope)
        .is_ok();
    Unreadable {
        is_notification: is_whole && envelope.has_method && envelope.id.is_none(),
        answer: Box::new(ServerJsonRpcMessage::error(error, envelope.id)),
    }
}

/// The top-level fields that came before any mistake. Other values are skipped without being decoded.
#[derive(Default)]
struct Envelope {
    id: Option<RequestId>,
    has_method: bool,
}

impl<'de> Visitor<'de> for &mut Envelope {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<String>()? {
            if name == "id" {
                self.id = Some(fields.next_value()?);
            } else {
                self.has_method |= name == "method";
                fields.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}
