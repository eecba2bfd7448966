//! Takes `kotlin` or `swift`, the native library, UniFFI's settings and the folder to write to.

use anyhow::{Result, bail};
use uniffi_bindgen::bindings::{GenerateOptions, TargetLanguage, generate};

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [language, library, settings, folder] = &arguments[..] else {
        bail!("give a language, a library, a file of settings and a folder");
    };
    let language = match language.as_str() {
        "kotlin" => TargetLanguage::Kotlin,
        "swift" => TargetLanguage::Swift,
        other => bail!("there is no binding for {other}; give kotlin or swift"),
    };
    generate(GenerateOptions {
        languages: vec![language],
        source: library.into(),
        config_override: Some(settings.into()),
        out_dir: folder.into(),
        ..GenerateOptions::default()
    })
}
