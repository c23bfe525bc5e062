//! A snapshot's container: named, compressed parts between a version and a checksum. See docs/snapshots.md.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, Read, Write},
    path::Path,
};

use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use crate::error::{Error, Result};

/// Includes bytes that a text-mode transfer would corrupt, as PNG's signature does.
const MAGIC: &[u8; 12] = b"\x89madding\r\n\x1a\n";
const FORMAT: u32 = 1;
/// An upper bound on LZ4's compression ratio. A part that claims more is damaged.
const BEST_RATIO: usize = 256;

/// Each part by name: its uncompressed length, and its LZ4 block.
#[derive(Clone, Default)]
pub(super) struct Archive(BTreeMap<String, (u64, Vec<u8>)>);

pub(super) fn damaged(how: impl std::fmt::Display) -> Error {
    Error::input(format!("it is damaged: {how}")).help("use an earlier snapshot, or copy this one again")
}

fn unreadable(error: io::Error) -> Error {
    Error::input(error.to_string()).help("check the path")
}

impl Archive {
    pub fn put(&mut self, name: impl Into<String>, bytes: &[u8]) {
        self.0.insert(name.into(), (bytes.len() as u64, lz4_flex::compress(bytes)));
    }

    pub fn get(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let unpacked = |(len, block): &(u64, Vec<u8>)| {
            let len = usize::try_from(*len).ok().filter(|len| len / BEST_RATIO <= block.len())?;
            lz4_flex::decompress(block, len).ok().filter(|bytes| bytes.len() == len)
        };
        self.0
            .get(name)
            .map(|part| unpacked(part).ok_or_else(|| damaged(format!("`{name}` cannot be unpacked"))))
            .transpose()
    }

    /// Gives a part, and removes it.
    pub fn take(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        self.get(name).inspect(|_| drop(self.0.remove(name)))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn require(&self, name: &str) -> Result<Vec<u8>> {
        self.get(name)?.ok_or_else(|| damaged(format!("`{name}` is missing")))
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut checksum = Xxh3::new();
        let mut add = |bytes: &[u8]| {
            checksum.update(bytes);
            out.write_all(bytes)
        };
        add(MAGIC)?;
        add(&FORMAT.to_le_bytes())?;
        for (name, (len, block)) in &self.0 {
            [name.len() as u64, *len, block.len() as u64].iter().try_for_each(|number| add(&number.to_le_bytes()))?;
            add(name.as_bytes())?;
            add(block)?;
        }
        out.write_all(&checksum.digest128().to_le_bytes())
    }

    /// Whether the file starts with a snapshot's magic bytes.
    pub fn is_at(path: &Path) -> bool {
        let mut head = [0; MAGIC.len()];
        File::open(path).and_then(|mut file| file.read_exact(&mut head)).is_ok() && head == *MAGIC
    }

    pub fn open(path: &Path) -> Result<Self> {
        Self::read(File::open(path).map_err(unreadable)?)
    }

    pub fn read(mut file: impl Read) -> Result<Self> {
        let mut bytes = Vec::new();
        // Check the header before reading the rest, since a wrong file may be huge.
        (&mut file).take(MAGIC.len() as u64 + 4).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.is_empty() || !MAGIC.starts_with(&bytes[..bytes.len().min(MAGIC.len())]) {
            return Err(Error::input("it is not a snapshot").help("`madding run --save FILE` writes one"));
        }
        let format = bytes.get(MAGIC.len()..).and_then(|rest| rest.try_into().ok()).map(u32::from_le_bytes);
        if let Some(format) = format.filter(|&format| format > FORMAT) {
            let message = format!("it has format {format}, and this madding reads up to {FORMAT}");
            return Err(Error::input(message).help("open it with a newer madding"));
        }
        let head = bytes.len();
        file.read_to_end(&mut bytes).map_err(unreadable)?;
        let intact = bytes.split_last_chunk().filter(|(body, checksum)| xxh3_128(body).to_le_bytes() == **checksum);
        let parts = intact.and_then(|(body, _)| Self::parse(body.get(head..)?));
        parts.ok_or_else(|| damaged("it has been cut off or altered, so its checksum does not match"))
    }

    fn parse(mut rest: &[u8]) -> Option<Self> {
        let mut archive = Self::default();
        while !rest.is_empty() {
            let [name, len, block]: [u64; 3] = bytemuck::pod_read_unaligned(rest.split_off(..24)?);
            let name = str::from_utf8(rest.split_off(..name.try_into().ok()?)?).ok()?;
            archive.0.insert(name.to_owned(), (len, rest.split_off(..block.try_into().ok()?)?.to_vec()));
        }
        Some(archive)
    }
}
