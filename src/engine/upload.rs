//! The `upload` option: Plane has made a row for a file, which must now be stored and then confirmed.

use serde_json::{Map, Value as Json, json};

use crate::catalog::{self, Method};
use crate::client::Upload;
use crate::failure::Failure;
use crate::plane::{Access, Change, Context, Permit};
use crate::value::{Value, absent, field};

/// A row that waits for its file.
pub(super) struct Waiting<'a> {
    /// The method that made it.
    pub method: &'static Method,
    /// What that method was given.
    pub args: Map<String, Json>,
    /// What Plane answered.
    pub answer: &'a Value,
}

impl Waiting<'_> {
    /// Sends the file and confirms the row. If storage does not take it, the row is deleted again.
    pub async fn complete(
        &self,
        file: &Upload,
        access: &Access<'_>,
        context: &Context,
        changes: &mut Vec<Change>,
    ) -> Result<(), Failure> {
        // A dry run has made no row.
        let Some(id) = field(self.answer, "asset_id").and_then(Value::as_str) else {
            return access.upload(self.answer, file).await;
        };
        let write = async |name, data: Option<Json>| {
            let method = catalog::find(&self.method.resource, name)?;
            let mut args = self.args.clone();
            args.shift_remove("data");
            args.extend(
                method
                    .path_ids()
                    .last()
                    .map(|own| (own.to_owned(), id.into())),
            );
            // In v1 the request itself confirms the row, and has no body.
            let data = data.filter(|_| method.takes("data"));
            args.extend(data.map(|data| ("data".to_owned(), data)));
            let written = access
                .write(method, args, &absent(), Permit::OwnRow, context)
                .await;
            written.outcome.map(drop)
        };
        let stored = match access.upload(self.answer, file).await {
            Ok(()) => write("update", Some(json!({"is_uploaded": true}))).await,
            failed => failed,
        };
        if stored.is_err() && write("delete", None).await.is_ok() {
            changes.clear();
        }
        stored
    }
}
