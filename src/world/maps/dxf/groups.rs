//! Splits a DXF into records, each of which is a run of numbered groups that starts with group 0.
//!
//! The crate `dxf` reads the entities, but it cannot be given a user's file as it is. It drops hatches and damaged
//! entities without a word, does not know that a layer is frozen, misreads the names in a binary file, and takes
//! quadratic time over layers and blocks.

use std::borrow::Cow;

use crate::{
    error::{Error, Result, shorten},
    world::maps::format::BINARY_DXF,
};

pub(super) enum Value<'a> {
    Number(f64),
    Text(&'a [u8]),
}

pub(super) struct Record<'a> {
    /// Such as `LINE`, `LAYER` or `SECTION`.
    pub kind: Cow<'a, str>,
    pub groups: Vec<(u16, Value<'a>)>,
}

impl<'a> Record<'a> {
    pub fn text(&self, code: u16) -> Option<&'a [u8]> {
        self.groups.iter().find_map(|group| group.1.text().filter(|_| group.0 == code))
    }

    /// 0 if the record lacks the group.
    pub fn number(&self, code: u16) -> f64 {
        self.groups.iter().find_map(|group| group.1.number().filter(|_| group.0 == code)).unwrap_or(0.0)
    }

    pub fn has_flag(&self, flag: u32) -> bool {
        self.number(70) as u32 & flag != 0
    }

    /// A variable of the header, which is one record.
    pub fn variable(&self, name: &str) -> Option<&Value<'a>> {
        let is_named = |group: &(u16, Value)| group.0 == 9 && group.1.text() == Some(name.as_bytes());
        self.groups.get(self.groups.iter().position(is_named)? + 1).map(|group| &group.1)
    }
}

impl<'a> Value<'a> {
    pub fn text(&self) -> Option<&'a [u8]> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }
}

/// Whether a group's number describes a shape. Other numbers are not read, so they cannot be at fault.
pub(super) fn is_of_shape(code: u16) -> bool {
    matches!(code, 10..=46 | 50..=53 | 70..=75 | 210 | 220 | 230)
}

pub(super) struct Records<'a> {
    rest: &'a [u8],
    /// In a binary file, the bytes of a group's code.
    code_size: Option<usize>,
    lines: usize,
    next_kind: Option<&'a [u8]>,
}

impl<'a> Records<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        let binary = bytes.strip_prefix(BINARY_DXF);
        // A code has one byte until R12, and two after it.
        let code_size = binary.map(|rest| if rest.get(1) == Some(&0) { 2 } else { 1 });
        let rest = binary.unwrap_or(bytes.trim_ascii_start());
        let lines = bytes[..bytes.len() - rest.len()].iter().filter(|&&byte| byte == b'\n').count();
        Self { rest, code_size, lines, next_kind: None }
    }

    /// None at the record `EOF`, or where the file ends between two sections.
    pub fn next(&mut self) -> Result<Option<Record<'a>>> {
        let kind = match self.next_kind.take() {
            Some(kind) => kind,
            None if self.rest.trim_ascii().is_empty() => return Ok(None),
            None => self.until_record(&mut Vec::new())?,
        };
        let mut record = Record { kind: String::from_utf8_lossy(kind), groups: Vec::new() };
        match kind {
            b"EOF" => return Ok(None),
            b"ENDSEC" => {}
            _ => self.next_kind = Some(self.until_record(&mut record.groups)?),
        }
        Ok(Some(record))
    }

    /// Adds groups up to the next record, and returns its kind.
    fn until_record(&mut self, groups: &mut Vec<(u16, Value<'a>)>) -> Result<&'a [u8]> {
        /// Groups from here on are an application's own.
        const COMMENT: u16 = 999;
        loop {
            match if let Some(size) = self.code_size { self.binary_group(size)? } else { self.text_group()? } {
                (0, Value::Text(kind)) => return Ok(kind),
                (code, Value::Number(number)) if !number.is_finite() && is_of_shape(code) => {
                    return Err(self.damaged("a number is not finite"));
                }
                (COMMENT.., _) => {}
                group => groups.push(group),
            }
        }
    }

    pub fn damaged(&self, why: &str) -> Error {
        let at = if self.code_size.is_none() { format!(" at line {}", self.lines) } else { String::new() };
        Error::input(format!("this DXF is damaged{at}: {why}")).help("export it again")
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        self.rest.split_off(..count).ok_or_else(|| self.damaged("it is cut off"))
    }

    fn line(&mut self) -> Result<&'a [u8]> {
        let end = self.rest.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(self.rest.len());
        let after = if self.rest[end..].starts_with(b"\r\n") { end + 2 } else { end + 1 };
        self.lines += 1;
        Ok(self.take(after.min(self.rest.len()).max(1))?.trim_ascii())
    }

    fn text_group(&mut self) -> Result<(u16, Value<'a>)> {
        let code = String::from_utf8_lossy(self.line()?);
        let code = code.parse().map_err(|_| self.damaged(&format!("`{}` is not a group code", shorten(&code))))?;
        let value = self.line()?;
        if !is_of_shape(code) && !matches!(code, 60..=67) {
            return Ok((code, Value::Text(value)));
        }
        let text = String::from_utf8_lossy(value);
        // Some programs write the decimal comma of their locale.
        let number = text.parse().or_else(|_| text.replace(',', ".").parse());
        Ok((code, Value::Number(number.map_err(|_| self.damaged(&format!("`{}` is not a number", shorten(&text))))?)))
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N).map(|bytes| std::array::from_fn(|n| bytes[n]))
    }

    fn binary_group(&mut self, code_size: usize) -> Result<(u16, Value<'a>)> {
        let code = match code_size {
            1 if let [code @ ..=254] = self.bytes()? => code.into(),
            _ => u16::from_le_bytes(self.bytes()?),
        };
        let number = match code {
            10..=59 | 110..=149 | 210..=239 | 460..=469 | 1010..=1059 => f64::from_le_bytes(self.bytes()?),
            290..=299 if code_size == 2 => self.bytes::<1>()?[0].into(),
            60..=79 | 170..=179 | 270..=299 | 370..=389 | 400..=409 | 1060..=1070 => {
                i16::from_le_bytes(self.bytes()?).into()
            }
            90..=99 | 420..=429 | 440..=459 | 1071 => i32::from_le_bytes(self.bytes()?).into(),
            160..=169 => i64::from_le_bytes(self.bytes()?) as f64,
            310..=319 | 1004 => {
                let [length] = self.bytes()?;
                return Ok((code, Value::Text(self.take(length.into())?)));
            }
            _ => {
                let length = self.rest.iter().position(|&byte| byte == 0).unwrap_or(self.rest.len());
                return Ok((code, Value::Text(&self.take(length + 1)?[..length])));
            }
        };
        Ok((code, Value::Number(number)))
    }
}
