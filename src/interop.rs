//! The forms in which Rust hands things to WGSL: constants, plain records, and sections of the `rules` buffer.

use crate::formula::literal;

/// A value that can be written as a WGSL constant.
pub(crate) trait Literal {
    fn wgsl(self) -> String;
}

impl Literal for bool {
    fn wgsl(self) -> String {
        self.to_string()
    }
}

impl Literal for u32 {
    fn wgsl(self) -> String {
        format!("{self}u")
    }
}

impl Literal for usize {
    fn wgsl(self) -> String {
        format!("{self}u")
    }
}

impl Literal for i32 {
    fn wgsl(self) -> String {
        format!("{self}i")
    }
}

impl Literal for f32 {
    fn wgsl(self) -> String {
        literal(self)
    }
}

pub(crate) fn constant(name: &str, value: impl Literal) -> String {
    format!("const {name} = {};\n", value.wgsl())
}

/// A constant array of `vec4u` that holds these records one after another. WGSL has no empty arrays, so with no records
/// it holds one of zeros. Unlike a [`Section`], it takes no room in `rules`.
pub(crate) fn constant_records<T: Record>(name: &str, records: impl IntoIterator<Item = T>) -> String {
    let mut records = Vec::from_iter(records);
    records.resize(records.len().max(1), T::zeroed());
    let fours =
        bytemuck::cast_slice::<T, [u32; 4]>(&records).iter().map(|[x, y, z, w]| format!("vec4u({x}, {y}, {z}, {w})"));
    format!("const {name} = array({});\n", Vec::from_iter(fours).join(", "))
}

/// The WGSL that declares these constants, written as `NAME = value`.
macro_rules! constants {
    ($($name:ident = $value:expr),* $(,)?) => {
        [$($crate::interop::constant(stringify!($name), $value)),*].concat()
    };
}
pub(crate) use constants;

/// A record's name, its size, and its fields with their offsets. A test compares these with the WGSL struct's.
pub type Outline = (&'static str, usize, Vec<(&'static str, usize)>);

/// Plain data that a WGSL struct of the same name describes too.
pub(crate) trait Record: bytemuck::Pod {
    fn outline() -> Outline;
}

/// Declares one or more [`Record`]s.
macro_rules! record {
    ($($name:ident { $($field:ident: $kind:ty),* $(,)? })*) => {$(
        #[repr(C)]
        #[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
        pub(crate) struct $name {
            $(pub $field: $kind),*
        }

        impl $crate::interop::Record for $name {
            fn outline() -> $crate::interop::Outline {
                (stringify!($name), size_of::<$name>(), vec![$((stringify!($field), std::mem::offset_of!($name, $field))),*])
            }
        }
    )*};
}
pub(crate) use record;

/// Like `record!`, with a function `outlines` that describes them all.
macro_rules! records {
    ($($name:ident $fields:tt)*) => {
        $crate::interop::record! { $($name $fields)* }

        pub(crate) fn outlines() -> Vec<$crate::interop::Outline> {
            vec![$(<$name as $crate::interop::Record>::outline()),*]
        }
    };
}
pub(crate) use records;

/// Five or six numbers as a WGSL `mat2x3f`, which is two padded columns of three.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Mat2x3([f32; 8]);

impl From<[f32; 5]> for Mat2x3 {
    fn from([a, b, c, d, e]: [f32; 5]) -> Self {
        Self([a, b, c, 0.0, d, e, 0.0, 0.0])
    }
}

impl From<[f32; 6]> for Mat2x3 {
    fn from([a, b, c, d, e, f]: [f32; 6]) -> Self {
        Self([a, b, c, 0.0, d, e, f, 0.0])
    }
}

impl From<Mat2x3> for [f32; 5] {
    fn from(Mat2x3([a, b, c, _, d, e, ..]): Mat2x3) -> Self {
        [a, b, c, d, e]
    }
}

/// One member of the WGSL struct `Rules`. That struct and the buffer's bytes are both made from one list of these.
pub(crate) struct Section {
    pub name: String,
    /// Its WGSL type.
    pub kind: String,
    pub bytes: Vec<u8>,
    pub outline: Option<Outline>,
}

impl Section {
    pub fn one<T: Record>(name: &str, record: T) -> Self {
        Self { kind: T::outline().0.to_owned(), ..Self::array(name, 1, [record]) }
    }

    /// An array of a fixed length, so that the WGSL is the same whatever a scenario puts in it. The rest is zeroed.
    pub fn array<T: Record>(name: &str, len: usize, records: impl IntoIterator<Item = T>) -> Self {
        const { assert!(size_of::<T>().is_multiple_of(16), "a uniform buffer needs records of whole vectors") };
        let mut records = Vec::from_iter(records);
        assert!(records.len() <= len, "the loader allows more `{name}` than shaders have room for");
        records.resize(len, T::zeroed());
        let (kind, bytes) = (format!("array<{}, {len}>", T::outline().0), bytemuck::cast_slice(&records).to_vec());
        Self { name: name.to_owned(), kind, bytes, outline: Some(T::outline()) }
    }
}

/// An index as shaders have it, with every bit set for none.
pub(crate) fn or_none(index: Option<usize>) -> u32 {
    index.map_or(u32::MAX, |index| index as u32)
}

/// An index that counts from 1, with 0 for none.
pub(crate) fn plus_one(index: Option<usize>) -> u32 {
    index.map_or(0, |index| index as u32 + 1)
}
