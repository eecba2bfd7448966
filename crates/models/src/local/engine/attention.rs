//! One layer's KV cache, and causal attention over it.
//!
//! Keys and values are kept as `f16` in pages, so the cache grows without copying. A clone shares
//! each page until one of the two stores in it.

mod kernel;

use std::array;
use std::io::{self, Read, Write};
use std::sync::Arc;

use super::architecture::Heads;
use super::parallel;
use super::simd::{Level, Simd};
use kernel::{attend, narrow};

/// Positions in a page, and values in a [`Line`].
pub(super) const LANES: usize = 64;

/// The bits of `f16` values, none of them subnormal or infinite.
type Line = [u16; LANES];

#[derive(Clone)]
pub(super) struct LayerCache {
    heads: Heads,
    /// For each key head, its pages in order.
    pages: Vec<Vec<Page>>,
}

/// One head's keys and values at [`LANES`] positions.
#[derive(Clone)]
struct Page {
    /// A line for each dimension, with a lane for each position.
    keys: Arc<[Line]>,
    /// For each [`LANES`] dimensions, a line for each position.
    values: Arc<[Line]>,
}

impl LayerCache {
    pub(super) fn new(heads: Heads) -> Self {
        Self { heads, pages: (0..heads.keys).map(|_| Vec::new()).collect() }
    }

    /// Frees the pages beyond the first `len` positions.
    pub(super) fn truncate(&mut self, len: usize) {
        self.pages.iter_mut().for_each(|pages| pages.truncate(len.div_ceil(LANES)));
    }

    /// Stores a row of keys and of values for each position from `start` on.
    pub(super) fn store(&mut self, start: usize, keys: &[f32], values: &[f32]) {
        let Heads { keys: heads, width, .. } = self.heads;
        let entries = keys.chunks_exact(width).zip(values.chunks_exact(width));
        for (index, (key, value)) in entries.enumerate() {
            let (position, pages) = (start + index / heads, &mut self.pages[index % heads]);
            if position / LANES == pages.len() {
                pages.push(Page::new(width));
            }
            pages[position / LANES].store(position % LANES, key, value);
        }
    }

    /// Its share of the bytes of its pages.
    pub(super) fn memory(&self) -> u64 {
        let pages = self.pages.iter().flatten();
        let share = |lines: &Arc<[Line]>| (size_of_val(&**lines) / Arc::strong_count(lines)) as u64;
        pages.map(|page| share(&page.keys) + share(&page.values)).sum()
    }

    /// The bytes that [`save`](Self::save) writes.
    pub(super) fn saved_size(&self) -> u64 {
        let Heads { keys, width, .. } = self.heads;
        (keys * (width + width.next_multiple_of(LANES)) * size_of::<Line>()) as u64
    }

    /// Writes each head's page at `index`, of which the first `held` positions count.
    pub(super) fn save(&self, index: usize, held: usize, file: &mut impl Write) -> io::Result<()> {
        self.pages.iter().try_for_each(|pages| match held {
            LANES => pages[index].write(file),
            _ => pages[index].cut_to(held).write(file),
        })
    }

    /// Adds the pages that [`save`](Self::save) wrote.
    pub(super) fn restore(&mut self, file: &mut impl Read) -> io::Result<()> {
        for pages in &mut self.pages {
            let mut page = Page::new(self.heads.width);
            for lines in [&mut page.keys, &mut page.values] {
                file.read_exact(bytemuck::cast_slice_mut(Arc::make_mut(lines).as_flattened_mut()))?;
            }
            pages.push(page);
        }
        Ok(())
    }

    /// Attends from a row of queries for each position from `start` on, to everything stored up
    /// to that position.
    pub(super) fn attend(&self, start: usize, queries: &[f32]) -> Vec<f32> {
        let simd = Simd::best();
        let per_key_head = queries.len() / (self.heads.keys * self.heads.width);
        // The sums of a tile must fit in registers.
        match (simd.level(), per_key_head) {
            (Level::Baseline, 1) => self.attend_in_tiles::<1, 64, false>(simd, start, queries),
            (Level::Baseline, _) => self.attend_in_tiles::<4, 16, false>(simd, start, queries),
            (_, 1) => self.attend_in_tiles::<1, 64, true>(simd, start, queries),
            (Level::Avx2, _) => self.attend_in_tiles::<4, 16, true>(simd, start, queries),
            (Level::Avx512, ..=4) => self.attend_in_tiles::<4, 64, true>(simd, start, queries),
            (Level::Avx512, _) => self.attend_in_tiles::<8, 32, true>(simd, start, queries),
        }
    }

    /// `ROWS` queries of one key head share each pass over its cache, `SPAN` lanes at a time.
    fn attend_in_tiles<const ROWS: usize, const SPAN: usize, const FUSED: bool>(
        &self,
        simd: Simd,
        start: usize,
        queries: &[f32],
    ) -> Vec<f32> {
        let Heads { queries: heads, keys, width } = self.heads;
        let mut output = vec![0.0; queries.len()];
        // Head by head, so that a thread meets the same pages while they are in its cache.
        let mut by_key_head = Vec::from_iter((0..keys).map(|_| Vec::new()));
        let each = queries.chunks_exact(width).zip(output.chunks_exact_mut(width));
        for (index, (query, output)) in each.enumerate() {
            let visible = start + index / heads + 1;
            by_key_head[index % heads / (heads / keys)].push((query, visible, output));
        }
        let tiles = self.pages.iter().zip(&mut by_key_head);
        let tiles = tiles.flat_map(|(pages, all)| all.chunks_mut(ROWS).map(move |it| (pages, it)));
        parallel::for_each(tiles, |(pages, tile)| {
            // The last query fills what is left of its tile.
            let nth = |row: usize| &tile[row.min(tile.len() - 1)];
            let (queries, visible) =
                (array::from_fn(|it| nth(it).0), array::from_fn(|it| nth(it).1));
            let attended = simd.vectorize(
                #[inline(always)]
                || attend::<ROWS, SPAN, FUSED>(pages, queries, visible),
            );
            for ((.., output), attended) in tile.iter_mut().zip(attended.chunks_exact(width)) {
                output.copy_from_slice(attended);
            }
        });
        output
    }
}

impl Page {
    fn new(width: usize) -> Self {
        let lines = |count| Arc::from(vec![[0; LANES]; count]);
        Self { keys: lines(width), values: lines(width.next_multiple_of(LANES)) }
    }

    fn store(&mut self, slot: usize, key: &[f32], value: &[f32]) {
        for (line, &x) in Arc::make_mut(&mut self.keys).iter_mut().zip(key) {
            line[slot] = narrow(x);
        }
        let values = Arc::make_mut(&mut self.values).chunks_exact_mut(LANES);
        for (lines, part) in values.zip(value.chunks(LANES)) {
            lines[slot].iter_mut().zip(part).for_each(|(lane, &x)| *lane = narrow(x));
        }
    }

    /// The slots from `held` on may be left from another conversation.
    fn cut_to(&self, held: usize) -> Self {
        let mut page = self.clone();
        let (keys, values) = (Arc::make_mut(&mut page.keys), Arc::make_mut(&mut page.values));
        keys.iter_mut().for_each(|line| line[held..].fill(0));
        values.chunks_exact_mut(LANES).for_each(|lines| lines[held..].fill([0; LANES]));
        page
    }

    fn write(&self, file: &mut impl Write) -> io::Result<()> {
        file.write_all(bytemuck::cast_slice(self.keys.as_flattened()))?;
        file.write_all(bytemuck::cast_slice(self.values.as_flattened()))
    }
}
