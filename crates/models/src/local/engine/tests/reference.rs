//! The forward pass as the models' authors define it, on a checkpoint's own tensors: `f64`, no
//! cache, no batches, and nothing shared with the engine.

use std::f64::consts::TAU;

use candle_core::DType;

use crate::local::engine::Token;
use crate::local::weights::tiny::Tiny;

type Rows = Vec<Vec<f64>>;

/// The logits after each of `tokens`.
pub(super) fn logits(model: &Tiny, tokens: &[Token]) -> Rows {
    let embedding = matrix(model, "model.embed_tokens");
    let mut states: Rows = tokens.iter().map(|&token| embedding[token as usize].clone()).collect();
    for layer in 0..model.config["num_hidden_layers"].as_u64().unwrap() {
        let name = |part: &str| format!("model.layers.{layer}.{part}");
        let has_rope = model.config["no_rope_layers"][layer as usize] != 0;
        let input = norm(model, &name("input_layernorm"), &states);
        let attended = attention(model, &name("self_attn"), &input, has_rope);
        states = combine(&states, &attended, |state, change| state + change);

        let input = norm(model, &name("post_attention_layernorm"), &states);
        let [gate, up] =
            ["mlp.gate_proj", "mlp.up_proj"].map(|part| linear(model, &name(part), &input));
        let hidden = combine(&gate, &up, |gate, up| gate / (1.0 + (-gate).exp()) * up);
        let fed = linear(model, &name("mlp.down_proj"), &hidden);
        states = combine(&states, &fed, |state, change| state + change);
    }
    let tied = model.config["tie_word_embeddings"] == true;
    linear(
        model,
        if tied { "model.embed_tokens" } else { "lm_head" },
        &norm(model, "model.norm", &states),
    )
}

fn attention(model: &Tiny, name: &str, input: &Rows, has_rope: bool) -> Rows {
    let count = |key: &str| model.config[key].as_u64().unwrap() as usize;
    let heads = |part: &str, count: usize| -> Vec<Rows> {
        let rows = linear(model, &format!("{name}.{part}_proj"), input);
        let width = rows[0].len() / count;
        let head = |index: usize| {
            let mut head: Rows =
                rows.iter().map(|row| row[index * width..][..width].to_vec()).collect();
            if part != "v" {
                if model.config["model_type"] == "qwen3" {
                    head = norm(model, &format!("{name}.{part}_norm"), &head);
                }
                head.iter_mut()
                    .enumerate()
                    .filter(|_| has_rope)
                    .for_each(|(position, row)| rotate(model, position, row));
            }
            head
        };
        (0..count).map(head).collect()
    };
    let queries = heads("q", count("num_attention_heads"));
    let [keys, values] = ["k", "v"].map(|part| heads(part, count("num_key_value_heads")));

    let mut output = vec![Vec::new(); input.len()];
    for (head, rows) in queries.iter().enumerate() {
        let shared = head * keys.len() / queries.len();
        for (position, query) in rows.iter().enumerate() {
            let score = |key: &Vec<f64>| (dot(query, key) / (query.len() as f64).sqrt()).exp();
            let scores: Vec<_> = keys[shared][..=position].iter().map(score).collect();
            output[position].extend((0..query.len()).map(|at| {
                let terms =
                    scores.iter().zip(&values[shared]).map(|(score, value)| score * value[at]);
                terms.sum::<f64>() / scores.iter().sum::<f64>()
            }));
        }
    }
    linear(model, &format!("{name}.o_proj"), &output)
}

fn rotate(model: &Tiny, position: usize, head: &mut [f64]) {
    let scaling = &model.config["rope_scaling"];
    let number = |key: &str| scaling[key].as_f64().unwrap();
    let half = head.len() / 2;
    for at in 0..half {
        let plain =
            1.0 / model.config["rope_theta"].as_f64().unwrap().powf(at as f64 / half as f64);
        let frequency = match scaling["rope_type"].as_str() {
            None => plain,
            Some("linear") => plain / number("factor"),
            Some(_) => {
                let (wavelength, original) =
                    (TAU / plain, number("original_max_position_embeddings"));
                let (low, high) = (number("low_freq_factor"), number("high_freq_factor"));
                if wavelength < original / high {
                    plain
                } else if wavelength > original / low {
                    plain / number("factor")
                } else {
                    let blend = (original / wavelength - low) / (high - low);
                    (1.0 - blend) * plain / number("factor") + blend * plain
                }
            }
        };
        let (sin, cos) = (position as f64 * frequency).sin_cos();
        (head[at], head[at + half]) =
            (head[at] * cos - head[at + half] * sin, head[at + half] * cos + head[at] * sin);
    }
}

fn linear(model: &Tiny, name: &str, rows: &Rows) -> Rows {
    let weights = matrix(model, name);
    let bias = vector(model, &format!("{name}.bias")).unwrap_or(vec![0.0; weights.len()]);
    let product = |row: &Vec<f64>| {
        weights.iter().zip(&bias).map(|(line, bias)| dot(line, row) + bias).collect()
    };
    rows.iter().map(product).collect()
}

fn norm(model: &Tiny, name: &str, rows: &Rows) -> Rows {
    let gains = vector(model, &format!("{name}.weight")).unwrap();
    let epsilon = model.config["rms_norm_eps"].as_f64().unwrap();
    let normalize = |row: &Vec<f64>| {
        let size = (dot(row, row) / row.len() as f64 + epsilon).sqrt();
        row.iter().zip(&gains).map(|(x, gain)| x / size * gain).collect()
    };
    rows.iter().map(normalize).collect()
}

fn matrix(model: &Tiny, name: &str) -> Rows {
    model.tensors[&format!("{name}.weight")].to_dtype(DType::F64).unwrap().to_vec2().unwrap()
}

fn vector(model: &Tiny, name: &str) -> Option<Vec<f64>> {
    Some(model.tensors.get(name)?.to_dtype(DType::F64).unwrap().to_vec1().unwrap())
}

fn combine(left: &Rows, right: &Rows, with: impl Fn(f64, f64) -> f64) -> Rows {
    let row = |(left, right): (&Vec<f64>, &Vec<f64>)| {
        left.iter().zip(right).map(|(a, b)| with(*a, *b)).collect()
    };
    left.iter().zip(right).map(row).collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}
