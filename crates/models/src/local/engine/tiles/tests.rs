use half::f16;

use super::*;

const INPUTS: usize = 2 * BLOCK;
/// More than one task.
const OUTPUTS: usize = 7 * STRIP;

/// Whole inputs that reach 127 in each block lose nothing to rounding.
fn assert_exact(mut byte: impl FnMut() -> u8, mut input: impl FnMut() -> i8) {
    for (dtype, factors_at) in [(GgmlDType::Q4K, &[0, 2][..]), (GgmlDType::Q6K, &[208])] {
        let size = dtype.type_size();
        let mut bytes = Vec::from_iter((0..OUTPUTS * INPUTS / BLOCK * size).map(|_| byte()));
        for (index, block) in bytes.chunks_exact_mut(size).enumerate() {
            for &at in factors_at {
                let factor = f16::from_f32((1 + at % 3 + index) as f32 / 64.0);
                block[at..at + 2].copy_from_slice(&factor.to_le_bytes());
            }
        }
        let weights = dtype.from_data(bytes.clone().into()).dequantize(OUTPUTS * INPUTS).unwrap();
        let weights: &[f32] = weights.as_slice().unwrap();
        let next = |at| if at % BLOCK == 9 { -127.0 } else { f32::from(input()) };
        let rows = Vec::from_iter((0..17 * INPUTS).map(next));

        for simd in Simd::available().filter(|&simd| Tiles::suit(simd, dtype, OUTPUTS)) {
            let row = bytes.len() / OUTPUTS;
            let read = |first: usize| Ok(bytes[first * row..][..STRIP * row].to_vec());
            let tiles = Tiles::new(simd, dtype, [OUTPUTS, INPUTS], read).unwrap();
            let product = tiles.apply(&rows);
            assert_eq!(product.len(), 17 * OUTPUTS);
            for (at, &actual) in product.iter().enumerate() {
                let row = &rows[at / OUTPUTS * INPUTS..][..INPUTS];
                let terms = row.iter().zip(&weights[at % OUTPUTS * INPUTS..]);
                let terms = terms.map(|(&a, &b)| f64::from(a) * f64::from(b));
                let (sum, size): (f64, f64) = (terms.clone().sum(), terms.map(f64::abs).sum());
                let error = (f64::from(actual) - sum).abs();
                assert!(error <= size * 1e-6, "{actual} for {sum}, in {dtype:?} with {simd:?}");
            }
            for count in 1..=9 {
                assert_eq!(tiles.apply(&rows[..count * INPUTS]), product[..count * OUTPUTS]);
            }
        }
    }
}

#[test]
fn products_are_those_of_the_weights_as_candle_reads_them_in_any_batch() {
    let (mut bytes, mut inputs) = (fastrand::Rng::with_seed(1), fastrand::Rng::with_seed(2));
    assert_exact(|| bytes.u8(..), || inputs.i8(-127..));
}

#[test]
fn the_largest_weights_and_inputs_do_not_overflow() {
    for byte in [0xFF, 0x80, 0x7F] {
        assert_exact(|| byte, || 127);
        assert_exact(|| byte, || -127);
    }
}
