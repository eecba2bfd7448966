//! The name by which a model's answers and tokens are recorded.

use std::path::Path;

/// A model's name without its folders, if it is a path. This is what [`Model::name`] gives, and
/// what is stored and sent to an endpoint's clients.
///
/// [`Model::name`]: countersign::Model::name
pub fn short_name(name: &str) -> &str {
    let path = Path::new(name);
    let is_path = path.has_root() || name.ends_with(".gguf") || path.exists();
    path.file_name().and_then(|file| file.to_str()).filter(|_| is_path).unwrap_or(name)
}
