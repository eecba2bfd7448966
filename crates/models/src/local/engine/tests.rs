//! The engine on tiny checkpoints, which go through the same quantising as real ones.

mod bad_files;
#[cfg(feature = "llama-cpp")]
mod llama_cpp;
mod logits;
mod reference;
mod saving;
mod tokens;

use std::fs::File;
use std::path::Path;

use candle_core::Device;
use candle_core::quantized::gguf_file::{self, Content, Value};

use super::cpu::CpuEngine;
use super::{ENGINES, Engine, named};
use crate::local::LoadError;

fn load(path: &Path) -> Result<CpuEngine, LoadError> {
    CpuEngine::load(path, &mut |_| {})
}

/// Runs `test` on each engine of this build.
fn on_each_engine(path: &Path, test: impl Fn(&dyn Engine)) {
    for (name, open) in ENGINES {
        println!("with {name}");
        test(&*open(path, &mut |_| {}).unwrap());
    }
}

fn rewrite(path: &Path, change: impl FnOnce(&mut std::collections::HashMap<String, Value>)) {
    let mut file = File::open(path).unwrap();
    let mut content = Content::read(&mut file).unwrap();
    change(&mut content.metadata);
    let names = content.tensor_infos.keys();
    let tensors: Vec<_> =
        names.map(|name| (name, content.tensor(&mut file, name, &Device::Cpu).unwrap())).collect();
    let tensors: Vec<_> = tensors.iter().map(|(name, tensor)| (name.as_str(), tensor)).collect();
    let keys: Vec<_> = content.metadata.iter().map(|(key, value)| (key.as_str(), value)).collect();
    gguf_file::write(&mut File::create(path).unwrap(), &keys, &tensors).unwrap();
}

#[test]
fn an_engine_is_chosen_by_name_and_llama_cpp_is_preferred() {
    let preferred = if cfg!(feature = "llama-cpp") { "llama-cpp" } else { "candle" };
    assert_eq!([named("").unwrap().0, named("candle").unwrap().0], [preferred, "candle"]);
    let refusal = named("gpu").unwrap_err().to_string();
    assert!(refusal.starts_with(r#"COUNTERSIGN_ENGINE is "gpu""#), "{refusal}");
}

/// scripts/check-arm runs this on both kinds of CPU.
#[cfg(all(target_arch = "aarch64", not(feature = "llama-cpp")))]
#[test]
fn a_cpu_without_dot_products_is_refused_before_it_crashes() {
    let quantised = serde_json::json!({"hidden_size": 96, "intermediate_size": 64});
    let model = crate::local::weights::tiny::Tiny::new("llama", quantised);
    let loaded = super::load(model.gguf().to_str().unwrap(), &mut |_| {});
    if std::arch::is_aarch64_feature_detected!("dotprod") {
        loaded.unwrap();
    } else {
        assert!(matches!(loaded, Err(LoadError::Cpu)));
    }
}
