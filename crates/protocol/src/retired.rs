//! Shapes from before 1.0, and their successors.

#[derive(Debug, Default)]
pub(crate) struct Translator {}

impl Translator {
    pub(crate) fn event(&mut self, _: &mut serde_json::Value, _: &mut crate::warning::Warnings) {}
}
