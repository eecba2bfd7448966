//! The shape that every AG-UI object shares: camel case, and optional fields that are never null.

use std::any::Any;

use serde::{Deserialize, Deserializer, de::Error};
use serde_json::Value;

/// Declares an AG-UI object, with a constructor for its required fields and a setter for each
/// optional one.
macro_rules! record {
    (
        $(#[$attr:meta])*
        $name:ident { $($(#[$req_attr:meta])* $req:ident: $req_ty:ty,)* }
        $(optional { $($(#[$opt_attr:meta])* $opt:ident: $opt_ty:ty,)* })?
        $(constant { $(#[$const_attr:meta])* $constant:ident: $const_ty:ty, })?
    ) => {
        $(#[$attr])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$req_attr])* pub $req: $req_ty,)*
            $($(#[$const_attr])* $constant: $const_ty,)?
            $($(
                $(#[$opt_attr])*
                #[serde(
                    default,
                    deserialize_with = "crate::record::not_null",
                    skip_serializing_if = "crate::record::is_absent"
                )]
                pub $opt: Option<$opt_ty>,
            )*)?
        }

        impl $name {
            /// Makes one from its required fields.
            #[allow(clippy::new_without_default, reason = "most records have required fields")]
            pub fn new($($req: impl Into<$req_ty>),*) -> Self {
                Self {
                    $($req: $req.into(),)*
                    $($constant: <$const_ty>::default(),)?
                    $($($opt: None,)*)?
                }
            }

            $($(
                #[doc = concat!("Sets `", stringify!($opt), "`.")]
                #[must_use]
                pub fn $opt(mut self, $opt: impl Into<$opt_ty>) -> Self {
                    self.$opt = Some($opt.into());
                    self
                }
            )*)?
        }
    };
}
pub(crate) use record;

pub(crate) fn not_null<'de, D, T>(deserializer: D) -> Result<Option<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    match Option::deserialize(deserializer)? {
        Some(value) => Ok(Some(value)),
        None => Err(D::Error::custom("an optional field is null; leave it out instead")),
    }
}

/// A free-form field set to JSON `null` counts as absent, so that it is never written.
pub(crate) fn is_absent<T: Any>(field: &Option<T>) -> bool {
    field.as_ref().is_none_or(|value| (value as &dyn Any).downcast_ref() == Some(&Value::Null))
}
