//! Zeroes the bytes of the database file that hold nothing.
//!
//! SQLite leaves copies of rows behind when it moves them between pages, even with
//! `secure_delete`. Its own cure is `VACUUM`, which needs room for the whole store twice more.
//! The layout here is that of <https://sqlite.org/fileformat2.html>. No byte that SQLite reads is
//! changed, so a crash at any point does no harm.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use rusqlite::Transaction;

use crate::database::StoreError;

/// The first page starts with the file's own header, which names the first page of the free list.
const FILE_HEADER: usize = 100;
const FREE_LIST: usize = 32;

/// The log must be empty, and `change` must hold the write lock and have written nothing.
pub(crate) fn unused_bytes(change: &Transaction<'_>, file: &File) -> Result<(), StoreError> {
    let size: u32 = change.query_row("PRAGMA page_size", [], |row| row.get(0))?;
    let read = |number| Page::read(file, number, size);

    let mut query = change.prepare("SELECT pageno, pagetype, payload FROM dbstat")?;
    for row in query.query_map([], |row| <(u32, String, u32)>::try_from(row))? {
        let (number, kind, payload) = row?;
        let page = read(number)?;
        let start = if number == 1 { FILE_HEADER } else { 0 };
        match kind.as_str() {
            "overflow" => page.zero_from(4 + payload as usize)?,
            "leaf" => page.zero_around_cells(start, 8)?,
            "internal" => page.zero_around_cells(start, 12)?,
            _ => return Err(unexpected().into()),
        }
    }

    // Each trunk of the free list has the next one's number, a count, and that many free pages.
    let mut next = read(1)?.number(FREE_LIST, 4)?;
    while next != 0 {
        let trunk = read(next)?;
        let end = 8 + 4 * trunk.number(4, 4)? as usize;
        for at in (8..end).step_by(4) {
            read(trunk.number(at, 4)?)?.zero_from(0)?;
        }
        trunk.zero_from(end)?;
        next = trunk.number(0, 4)?;
    }
    file.sync_data()?;
    // Or the pages in memory would bring their old bytes back.
    Ok(change.execute_batch("PRAGMA shrink_memory")?)
}

struct Page<'a> {
    file: &'a File,
    offset: u64,
    bytes: Vec<u8>,
}

impl<'a> Page<'a> {
    fn read(mut file: &'a File, number: u32, size: u32) -> io::Result<Self> {
        let offset = u64::from(number.checked_sub(1).ok_or_else(unexpected)?) * u64::from(size);
        let mut bytes = vec![0; size as usize];
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
        Ok(Self { file, offset, bytes })
    }

    /// A page of a table or index has a header, two bytes for each cell, a gap, and then the cells
    /// with a chain of free blocks among them.
    fn zero_around_cells(&self, start: usize, header: usize) -> io::Result<()> {
        let field = |at| self.number(at, 2).map(|number| number as usize);
        let cells = match field(start + 5)? {
            0 => self.bytes.len(),
            at => at,
        };
        self.zero(start + header + 2 * field(start + 3)?..cells)?;
        let mut block = field(start + 1)?;
        while block != 0 {
            self.zero(block + 4..block + field(block + 2)?)?;
            block = field(block)?;
        }
        Ok(())
    }

    fn zero_from(&self, at: usize) -> io::Result<()> {
        self.zero(at..self.bytes.len())
    }

    fn zero(&self, range: Range<usize>) -> io::Result<()> {
        let (mut file, start) = (self.file, self.offset + range.start as u64);
        let unused = self.bytes.get(range).ok_or_else(unexpected)?;
        let zeroes = vec![0; unused.len()];
        if unused != zeroes {
            file.seek(SeekFrom::Start(start))?;
            file.write_all(&zeroes)?;
        }
        Ok(())
    }

    /// Big-endian.
    fn number(&self, at: usize, length: usize) -> io::Result<u32> {
        let bytes = self.bytes.get(at..at + length).ok_or_else(unexpected)?;
        Ok(bytes.iter().fold(0, |number, byte| (number << 8) | u32::from(*byte)))
    }
}

fn unexpected() -> io::Error {
    io::Error::other("a page is not laid out as SQLite does it")
}
