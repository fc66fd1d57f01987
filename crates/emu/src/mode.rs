//! The MODE hardware register.

use gk_codeobject::FloatMode;

use crate::fault::FaultKind;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Mode(u32);

impl Mode {
    pub(crate) const ROUNDING: u32 = 0xf;
    pub(crate) const DENORMALS: u32 = 0xf0;
    const IEEE: u32 = 1 << 9;

    pub(crate) fn new(float: FloatMode) -> Self {
        Mode(u32::from(float.f32_denormals << 4 | float.other_denormals << 6) | if float.ieee { Mode::IEEE } else { 0 })
    }

    pub(crate) fn field(self, mask: u32) -> u32 {
        (self.0 & mask) >> mask.trailing_zeros()
    }

    pub(crate) fn with_field(self, mask: u32, value: u32) -> Result<Mode, FaultKind> {
        let mode = Mode(self.0 & !mask | value << mask.trailing_zeros() & mask);
        if mode.field(Mode::ROUNDING) == 0 { Ok(mode) } else { Err(FaultKind::Unsupported("directed rounding")) }
    }

    pub(crate) fn is_ieee(self) -> bool {
        self.field(Mode::IEEE) != 0
    }

    /// Whether denormal floats of this width are read as zero.
    pub(crate) fn flushes_sources(self, bits: u32) -> bool {
        self.denormals(bits) & 1 == 0
    }

    pub(crate) fn flushes_results(self, bits: u32) -> bool {
        self.denormals(bits) & 2 == 0
    }

    fn denormals(self, bits: u32) -> u32 {
        self.field(Mode::DENORMALS) >> if bits == 32 { 0 } else { 2 }
    }
}
