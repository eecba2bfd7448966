use std::fs;
use std::path::Path;

use serde_json::json;

use crate::local::LoadError;
use crate::local::weights::name::HubName;
use crate::local::weights::tiny::Tiny;

fn llama() -> Tiny {
    Tiny::new("llama", json!({}))
}

#[test]
fn a_folder_a_file_and_shards_give_the_same_model() {
    let expected = fs::read(llama().gguf()).unwrap();
    for (shards, file) in [(1, "model.safetensors"), (3, ""), (3, "model-1.safetensors")] {
        let model = llama();
        let path = model.locate(&model.save(shards).join(file)).unwrap();
        assert!(fs::read(path).unwrap() == expected, "{shards} shards by {file:?}");
    }
}

#[test]
fn a_gguf_file_is_used_where_it_is() {
    let model = llama();
    let path = model.gguf();
    assert_eq!(model.locate(&path).unwrap(), path);
    assert_eq!(model.locate(path.parent().unwrap()).unwrap(), path);
}

#[test]
fn a_checkpoint_is_quantised_again_only_when_it_changes() {
    let mut model = llama();
    let folder = model.save(1);
    let first = model.locate(&folder).unwrap();
    fs::write(&first, "not written again").unwrap();
    assert_eq!(fs::read(model.locate(&folder).unwrap()).unwrap(), b"not written again");

    model.config["max_position_embeddings"] = json!(4096);
    assert_ne!(model.gguf(), first);
    assert!(!first.exists());
}

#[test]
fn a_missing_path_is_not_taken_for_a_hub_name() {
    for text in
        ["", "model", "models/a.gguf", "./a", "../a", "a/..", "/a/b", "a/b/c", "a/b:", "C:/a"]
    {
        assert!(HubName::parse(text).is_none(), "{text}");
    }
    let error = llama().locate(Path::new("models/missing.gguf")).unwrap_err();
    assert!(error.to_string().contains("no such file or folder"));
}

#[test]
fn an_empty_folder_is_not_a_model() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(llama().locate(folder.path()), Err(LoadError::NotFound { .. })));
}

#[test]
fn a_missing_or_truncated_file_is_named() {
    for name in ["config.json", "tokenizer.json", "model-1.safetensors"] {
        let model = llama();
        let folder = model.save(2);
        let bytes = fs::read(folder.join(name)).unwrap();
        for len in [0, 5, 100, bytes.len() - 1] {
            fs::write(folder.join(name), &bytes[..len]).unwrap();
            let error = model.locate(&folder).unwrap_err();
            assert!(
                matches!(&error, LoadError::Damaged { path, .. } if path.ends_with(name)),
                "{error}"
            );
        }
        fs::remove_file(folder.join(name)).unwrap();
        assert!(model.locate(&folder).unwrap_err().to_string().contains(name));
    }
}

#[test]
fn a_huge_header_length_is_damaged() {
    let model = llama();
    let folder = model.save(1);
    fs::write(folder.join("model.safetensors"), [0xFF; 64]).unwrap();
    assert!(matches!(model.locate(&folder), Err(LoadError::Damaged { .. })));
}

#[test]
fn an_index_cannot_name_a_file_outside_its_folder() {
    let model = llama();
    let folder = model.save(2);
    let index = json!({"weight_map": {"model.norm.weight": "../model-0.safetensors"}});
    fs::write(folder.join("model.safetensors.index.json"), index.to_string()).unwrap();
    assert!(model.locate(&folder).unwrap_err().to_string().contains("not a shard beside it"));
}

#[test]
fn impossible_sizes_are_damaged() {
    for (key, value) in [("num_attention_heads", 0), ("vocab_size", u32::MAX), ("vocab_size", 10)] {
        let mut model = llama();
        model.config[key] = value.into();
        assert!(matches!(model.locate(&model.save(1)), Err(LoadError::Damaged { .. })), "{key}");
    }
}

#[test]
fn what_is_unsupported_is_named() {
    let assert_names = |model: &Tiny, named: &str| {
        let error = model.locate(&model.save(1)).unwrap_err();
        assert!(
            matches!(&error, LoadError::Unsupported { feature, .. } if feature.contains(named)),
            "{error}"
        );
    };
    for (changes, named) in [
        (json!({"model_type": "phi3"}), "`phi3`"),
        (json!({"rope_scaling": {"type": "yarn", "factor": 4.0}}), "`yarn`"),
        (json!({"rope_parameters": {"rope_type": "dynamic"}}), "`dynamic`"),
        (json!({"hidden_act": "gelu"}), "`gelu`"),
        (json!({"use_sliding_window": true}), "sliding-window"),
        (json!({"quantization_config": {"bits": 4}}), "already quantised"),
    ] {
        assert_names(&Tiny::new("qwen2", changes), named);
    }

    let mut model = llama();
    model.tensors.insert("vision.weight".to_owned(), model.tensors["lm_head.weight"].clone());
    assert_names(&model, "`vision.weight`");
    model.tokenizer["pre_tokenizer"] = json!({"type": "Metaspace"});
    assert_names(&model, "tokenizer");
}
