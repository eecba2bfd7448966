//! Files as parts of a message.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use countersign::BoxError;
use countersign::protocol::{Content, ContentPart};
use countersign_io::text;

use crate::problem::Problem;

const LARGEST: usize = 20 << 20;
/// How many of a file's first bytes [`media_type`] looks at.
pub(crate) const SIGNATURE: u64 = 12;

/// A file as a part with its name: a PNG, JPEG, GIF or WebP image, a PDF, or text in UTF-8 or
/// UTF-16, of up to 20 MiB. A text file becomes a text part, so every model and agent can read it.
pub fn attachment(path: &Path) -> Result<ContentPart, Problem> {
    read(path).map_err(|why| refusal(path, why))
}

/// A message of `text` and the [`attachment`] of each of these files.
pub fn with_files(text: &str, files: &[PathBuf]) -> Result<Content, Problem> {
    message(text, files.iter().map(|path| attachment(path)))
}

/// Like [`with_files`], where each file must be an image.
pub fn with_images(text: &str, images: &[PathBuf]) -> Result<Content, Problem> {
    let image = |path: &PathBuf| match attachment(path)? {
        image @ ContentPart::Image(_) => Ok(image),
        _ => Err(refusal(path, "it is not a PNG, JPEG, GIF or WebP image".into())),
    };
    message(text, images.iter().map(image))
}

/// That of an image or a PDF. It goes by the first bytes, since a file's name can be wrong.
pub(crate) fn media_type(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xFF, 0xD8, 0xFF, ..] => Some("image/jpeg"),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => Some("image/gif"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        [b'%', b'P', b'D', b'F', b'-', ..] => Some("application/pdf"),
        _ => None,
    }
}

fn message(
    text: &str,
    files: impl ExactSizeIterator<Item = Result<ContentPart, Problem>>,
) -> Result<Content, Problem> {
    if files.len() == 0 {
        return Ok(text.into());
    }
    let words = (!text.is_empty()).then(|| Ok(ContentPart::text(text)));
    words.into_iter().chain(files).collect::<Result<_, _>>().map(Content::Parts)
}

fn read(path: &Path) -> Result<ContentPart, BoxError> {
    if path.is_dir() {
        return Err("it is a folder; attach the files in it".into());
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(LARGEST as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > LARGEST {
        return Err("it is over 20 MiB; attach a part of it, or scale it down".into());
    }
    // Its folders are nobody else's business.
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let part = match media_type(&bytes) {
        Some(media_type) => ContentPart::file(media_type, bytes),
        None => {
            let text = text::decode_settings(&bytes).map_err(|why| {
                format!(
                    "it is no PNG, JPEG, GIF, WebP or PDF file, and cannot be read as text ({why})"
                )
            })?;
            // Whoever joins text parts puts nothing between them, and shows a model no metadata.
            ContentPart::text(format!("\n{}\n", tagged(&name, &text)))
        }
    };
    Ok(part.named(name))
}

/// A file's text with its name, as a model is shown it.
pub(crate) fn tagged(name: &str, text: &str) -> String {
    let end = if text.ends_with('\n') { "" } else { "\n" };
    format!("<file name={name:?}>\n{text}{end}</file>")
}

fn refusal(path: &Path, why: BoxError) -> Problem {
    Problem::cannot_start(format!("cannot attach {}: {why}", path.display()))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use countersign_io::text::Encoding;
    use serde_json::json;

    use super::*;

    fn attach(
        with: fn(&str, &[PathBuf]) -> Result<Content, Problem>,
        bytes: &[u8],
    ) -> Result<Content, String> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.jpg");
        fs::write(&path, bytes).unwrap();
        with("Look", &[path]).map_err(|error| error.to_string())
    }

    #[test]
    fn an_image_or_a_pdf_is_known_by_its_bytes() {
        let source = json!({ "type": "data", "value": "iVBORw==", "mimeType": "image/png" });
        let image =
            json!({ "type": "image", "source": source, "metadata": { "filename": "a.jpg" } });
        let parts = json!([{ "type": "text", "text": "Look" }, image]);
        assert_eq!(json!(attach(with_images, b"\x89PNG").unwrap()), parts);
        let pdf = attach(with_files, b"%PDF-1.7").unwrap();
        assert_eq!(pdf.described(), "Look\n[File: a.jpg, application/pdf, 8 bytes]");
        assert_eq!(with_images("Hi", &[]).unwrap(), "Hi".into());
    }

    #[test]
    fn a_text_file_is_the_same_text_in_each_encoding() {
        for encoding in [Encoding::Utf8, Encoding::Utf8WithMark, Encoding::Utf16Le] {
            let content = attach(with_files, &encoding.encode("GIF8 é\r\nb")).unwrap();
            assert_eq!(content.text(), "Look\n<file name=\"a.jpg\">\nGIF8 é\r\nb\n</file>\n");
            assert_eq!(content.parts()[1].name(), Some("a.jpg"));
        }
    }

    #[test]
    fn what_cannot_be_attached_is_refused_with_its_cause() {
        let refused = |bytes: &[u8]| attach(with_files, bytes).unwrap_err();
        assert!(refused(b"a\ncaf\xe9").contains("line 2: this is not UTF-8"));
        assert!(refused(b"PK\x03\x04\0\0").contains("no PNG, JPEG, GIF, WebP or PDF"));
        assert!(refused(&b"GIF89a".repeat(4 << 20)).contains("over 20 MiB"));
        assert!(attachment(Path::new(".")).unwrap_err().message.contains("is a folder"));
        let words = attach(with_images, b"words").unwrap_err();
        assert!(words.ends_with("a.jpg: it is not a PNG, JPEG, GIF or WebP image"));
    }
}
