//! The ways in which other editions and versions of Plane differ from Community Edition 1.3.1.

use std::str::FromStr;

use serde::Deserialize;
use serde::de::IntoDeserializer;

/// An edition, or one reported difference, for the stand-in to imitate. They can be combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Variant {
    /// Community Edition 1.0, which has `issues/` and no `work-items/`.
    #[serde(rename = "ce-1.0")]
    Community10,
    /// Community Edition 1.4, which ignores most values of `order_by` and refuses `pql`.
    #[serde(rename = "ce-1.4")]
    Community14,
    /// Community Edition 1.5. It also cannot archive an item, and shows a guest nobody else's email.
    #[serde(rename = "ce-1.5")]
    Community15,
    /// The cloud or the commercial edition, with a plan that has every feature.
    Paid,
    /// The same, with a plan that answers 402 for each.
    FreePlan,
    /// A paid edition on which only `intake-issues/{id}/status/` changes a request's status.
    IntakeStatusRoute,
    /// An item without a parent expands it to null, not to `{}`.
    NullParent,
    /// An assignee who cannot be assigned gives 400, instead of being dropped.
    StrictAssignees,
    /// Inline images are served by the workspace's asset route, and not as attachments.
    AssetRoute,
    /// People reach ENG through a teamspace, so its `is_member` is false.
    Teamspace,
    /// Relations are listed as bare ids.
    BareRelations,
    /// An item has `cycle_id`.
    CycleId,
    /// A comment is stored, and answered with 400.
    CommentError,
}

impl Variant {
    /// Whether imitating this means imitating `other` too.
    pub(super) fn includes(self, other: Self) -> bool {
        let in_1_5 = [Self::Community14, Self::NullParent, Self::StrictAssignees];
        self == other || (self == Self::Community15 && in_1_5.contains(&other))
    }
}

impl FromStr for Variant {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(name.into_deserializer())
    }
}
