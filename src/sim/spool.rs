//! Bytes that move to a temporary file once they are many, so that memory does not grow with a run.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
};

/// If the file cannot be written, as on a full disk, the bytes stay in memory.
#[derive(Default)]
pub(super) struct Spool {
    file: Option<File>,
    /// How many of the first bytes are in the file. The rest are in `tail`.
    spilled: u64,
    tail: Vec<u8>,
}

impl Spool {
    const IN_MEMORY: usize = 1 << 18;

    /// Puts a record at `at`. If that record is there already, as in a replay, those after it stay. Otherwise they go.
    pub fn write(&mut self, at: u64, record: &[u8]) {
        let mut held = vec![0; record.len()];
        if self.read(at, &mut held).is_ok() && held == record {
            return;
        }
        self.spilled = self.spilled.min(at);
        self.tail.truncate((at - self.spilled) as usize);
        let before = self.tail.len();
        self.tail.extend(record);
        if self.tail.len() / Self::IN_MEMORY > before / Self::IN_MEMORY && self.spill().is_ok() {
            self.spilled += self.tail.len() as u64;
            self.tail.clear();
        }
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.file {
            Some(file) => file,
            none => none.insert(tempfile::tempfile()?),
        };
        file.seek(SeekFrom::Start(self.spilled))?;
        file.write_all(&self.tail)
    }

    pub fn read(&self, at: u64, record: &mut [u8]) -> io::Result<()> {
        match self.file.as_ref() {
            Some(mut file) if at < self.spilled => file.seek(SeekFrom::Start(at)).and_then(|_| file.read_exact(record)),
            _ => self.tail.get((at - self.spilled) as usize..).unwrap_or_default().read_exact(record),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn records_come_back_after_a_rewind_and_from_a_disk_that_takes_nothing() {
        let read_only = File::open(std::env::current_exe().unwrap()).unwrap();
        for (file, is_spilled) in [(None, true), (Some(read_only), false)] {
            let mut spool = Spool { file, ..Spool::default() };
            let written = (0..600).map(|n| (n, n as u8)).chain((100..700).map(|n| (n, !n as u8)));
            written.for_each(|(n, byte): (u64, u8)| spool.write(n * 1000, &[byte; 1000]));
            assert_eq!(spool.tail.len() < Spool::IN_MEMORY, is_spilled);
            for n in 0..700 {
                let mut record = [0; 1000];
                spool.read(n * 1000, &mut record).unwrap();
                assert_eq!(record, [if n < 100 { n as u8 } else { !n as u8 }; 1000]);
            }
        }
    }
}
