//! The shape that every AG-UI object shares: camel case, and optional fields that are never null.

use std::any::Any;

use serde::de::MapAccess;
use serde_json::Value;

/// Declares an AG-UI object, with a constructor for its required fields and a setter for each
/// optional one.
macro_rules! record {
    (
        $(#[$attr:meta])*
        $name:ident { $($(#[$req_attr:meta])* $req:ident: $req_ty:ty,)* }
        $(optional { $($(#[$opt_attr:meta])* $opt:ident: $opt_ty:ty,)* })?
        $(constant { $constant:ident: $const_ty:ty, })?
    ) => {
        $(#[$attr])*
        #[derive(Debug, Clone, PartialEq, serde::Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$req_attr])* pub $req: $req_ty,)*
            $($constant: $const_ty,)?
            $($(
                $(#[$opt_attr])*
                #[serde(skip_serializing_if = "crate::record::is_absent")]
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

        const _: () = {
            use crate::camel::camel;
            use crate::shape::{Exact, Flaw, Reader, Shape, inexact};

            impl Shape for $name {
                fn read(value: serde_json::Value, reader: &mut Reader) -> Result<Self, Flaw> {
                    let mut object = reader.object(value)?;
                    let record = Self {
                        $($req: reader.required(&mut object, camel!($req))?,)*
                        $($constant: reader.required(&mut object, camel!($constant))?,)?
                        $($($opt: reader.optional(&mut object, camel!($opt))?,)*)?
                    };
                    reader.strip(object);
                    Ok(record)
                }
            }

            impl crate::record::FromEntries for $name {
                fn from_entries<'de, A: serde::de::MapAccess<'de>>(
                    tag: &str,
                    mut entries: A,
                ) -> Result<Self, A::Error> {
                    $(let mut $req = None;)*
                    $(let mut $constant = None;)?
                    $($(let mut $opt = None;)*)?
                    while let Some(key) = entries.next_key::<&str>()? {
                        $(if key == camel!($req) {
                            $req = Some(entries.next_value::<Exact<$req_ty>>()?.0);
                            continue;
                        })*
                        $(if key == camel!($constant) {
                            $constant = Some(entries.next_value::<Exact<$const_ty>>()?.0);
                            continue;
                        })?
                        $($(if key == camel!($opt) {
                            $opt = Some(entries.next_value::<Exact<$opt_ty>>()?.0);
                            if crate::record::is_absent(&$opt) {
                                return Err(inexact());
                            }
                            continue;
                        })*)?
                        if key != "type" || entries.next_value::<&str>()? != tag {
                            return Err(inexact());
                        }
                    }
                    Ok(Self {
                        $($req: $req.ok_or_else(inexact::<A::Error>)?,)*
                        $($constant: $constant.ok_or_else(inexact::<A::Error>)?,)?
                        $($($opt,)*)?
                    })
                }
            }
        };

        #[cfg(feature = "schemars")]
        impl schemars::JsonSchema for $name {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                use crate::camel::camel;
                let required = vec![
                    $((camel!($req), generator.subschema_for::<$req_ty>()),)*
                    $((camel!($constant), generator.subschema_for::<$const_ty>()),)?
                ];
                let optional = vec![$($((camel!($opt), generator.subschema_for::<$opt_ty>()),)*)?];
                crate::schema::record(required, optional)
            }
        }

        crate::shape::deserialize_by_shape!($name);
    };
}
pub(crate) use record;

/// Builds a record as its members are parsed, with no buffer between.
pub(crate) trait FromEntries: Sized {
    /// Fails on anything that is unknown or malformed, but for a `type` that equals `tag`.
    fn from_entries<'de, A: MapAccess<'de>>(tag: &str, entries: A) -> Result<Self, A::Error>;
}

/// A free-form field set to JSON `null` counts as absent, so that it is never written.
pub(crate) fn is_absent<T: Any>(field: &Option<T>) -> bool {
    field.as_ref().is_none_or(|value| (value as &dyn Any).downcast_ref() == Some(&Value::Null))
}
