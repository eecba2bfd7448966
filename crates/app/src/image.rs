//! Image files as parts of a message.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use countersign::BoxError;
use countersign::protocol::{Content, ContentPart, DataSource, MediaPart, PartSource, TextPart};

use crate::problem::Problem;

const LARGEST: usize = 20 << 20;

/// A message of `text` and these PNG, JPEG, GIF or WebP files, each of up to 20 MiB.
pub fn with_images(text: &str, images: &[PathBuf]) -> Result<Content, Problem> {
    if images.is_empty() {
        return Ok(text.into());
    }
    let mut parts =
        Vec::from_iter((!text.is_empty()).then(|| ContentPart::Text(TextPart::new(text))));
    for path in images {
        let refuse =
            |why| Problem::cannot_start(format!("cannot attach {}: {why}", path.display()));
        parts.push(part(path).map_err(refuse)?);
    }
    Ok(parts.into())
}

fn part(path: &Path) -> Result<ContentPart, BoxError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    let media_type = media_type(&bytes).ok_or("it is not a PNG, JPEG, GIF or WebP image")?;
    if bytes.len() > LARGEST {
        return Err("it is over 20 MiB; scale it down".into());
    }
    let data = DataSource::new(BASE64_STANDARD.encode(bytes), media_type);
    Ok(ContentPart::Image(MediaPart::new(PartSource::Data(data))))
}

/// Goes by the first bytes, since a file's name can be wrong.
fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::json;

    use super::*;

    #[test]
    fn an_image_is_known_by_its_bytes() {
        let folder = tempfile::tempdir().unwrap();
        let attach = |bytes: &[u8]| {
            let path = folder.path().join("a.jpg");
            fs::write(&path, bytes).unwrap();
            with_images("Look", &[path])
                .map(|content| json!(content))
                .map_err(|error| error.to_string())
        };
        let source = json!({ "type": "data", "value": "iVBORw==", "mimeType": "image/png" });
        let parts =
            json!([{ "type": "text", "text": "Look" }, { "type": "image", "source": source }]);
        assert_eq!(attach(b"\x89PNG"), Ok(parts));
        assert!(
            attach(b"words")
                .unwrap_err()
                .ends_with("a.jpg: it is not a PNG, JPEG, GIF or WebP image")
        );
        assert!(attach(&b"GIF8".repeat(6 << 20)).unwrap_err().contains("over 20 MiB"));
        assert_eq!(with_images("Hi", &[]).unwrap(), "Hi".into());
    }
}
