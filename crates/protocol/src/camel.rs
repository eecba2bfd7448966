//! The wire's name for a Rust field, worked out while compiling.

/// The camel-case name of a snake-case field.
macro_rules! camel {
    ($field:ident) => {{
        const NAME: &crate::camel::Camel = &crate::camel::Camel::of(stringify!($field));
        const { NAME.as_str() }
    }};
}
pub(crate) use camel;

pub(crate) struct Camel {
    bytes: [u8; 32],
    length: usize,
}

impl Camel {
    pub(crate) const fn of(field: &str) -> Self {
        let mut rest = match field.as_bytes() {
            [b'r', b'#', name @ ..] => name,
            name => name,
        };
        let (mut bytes, mut length) = ([0; 32], 0);
        loop {
            (bytes[length], rest) = match rest {
                [] => return Self { bytes, length },
                [b'_', letter, rest @ ..] => (letter.to_ascii_uppercase(), rest),
                [letter, rest @ ..] => (*letter, rest),
            };
            length += 1;
        }
    }

    pub(crate) const fn as_str(&self) -> &str {
        match str::from_utf8(self.bytes.split_at(self.length).0) {
            Ok(name) => name,
            Err(_) => panic!("field names are ASCII"),
        }
    }
}
