//! Physical registers.

use std::fmt;
use std::ops::Range;

/// One or more consecutive registers. They are numbered as gfx10's source operands are, on every generation: scalar
/// registers below 128, read-only values below 256, and VGPRs from there.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Reg {
    pub number: u16,
    /// In 32-bit registers.
    pub width: u8,
}

impl Reg {
    pub const VCC: Reg = Reg { number: 106, width: 2 };
    pub const VCC_LO: Reg = Reg::VCC.part(0, 1);
    pub const TTMP7: Reg = Reg { number: Reg::FIRST_TTMP + 7, width: 1 };
    pub const TTMP9: Reg = Reg { number: Reg::FIRST_TTMP + 9, width: 1 };
    pub const M0: Reg = Reg { number: 124, width: 1 };
    /// From gfx10 on: reads as zero, and drops what is written. It stands for any width.
    pub const NULL: Reg = Reg { number: 125, width: 1 };
    pub const EXEC: Reg = Reg { number: 126, width: 2 };
    pub const EXEC_LO: Reg = Reg::EXEC.part(0, 1);
    /// An operand up to gfx9. Its number is ours, since the hardware's is an SGPR's on later generations.
    pub const FLAT_SCRATCH: Reg = Reg { number: 128, width: 2 };
    /// The 64-bit address at which flat instructions see shared memory.
    pub const SHARED_BASE: Reg = Reg { number: 235, width: 1 };
    /// The 64-bit address at which flat instructions see scratch memory.
    pub const PRIVATE_BASE: Reg = Reg { number: 237, width: 1 };
    pub const SCC: Reg = Reg { number: 253, width: 1 };

    pub const FIRST_TTMP: u16 = 108;
    pub const FIRST_VGPR: u16 = 256;
    /// One more than the greatest number.
    pub const COUNT: usize = 512;

    #[inline]
    pub const fn sgpr(index: u32, width: u8) -> Reg {
        Reg { number: index as u16, width }
    }

    #[inline]
    pub const fn vgpr(index: u32, width: u8) -> Reg {
        Reg { number: Reg::FIRST_VGPR + index as u16, width }
    }

    /// The `width` registers that start `offset` registers into this one.
    #[inline]
    pub const fn part(self, offset: u8, width: u8) -> Reg {
        Reg { number: self.number + offset as u16, width }
    }

    #[inline]
    pub fn is_vgpr(self) -> bool {
        self.number >= Reg::FIRST_VGPR
    }

    /// Whether it is one of the numbered SGPRs, which VCC and the like are not.
    #[inline]
    pub fn is_sgpr(self) -> bool {
        self.number < Reg::VCC.number
    }

    /// The `N` of `sN` or `vN`.
    #[inline]
    pub fn index(self) -> u32 {
        u32::from(self.number % Reg::FIRST_VGPR)
    }

    #[inline]
    pub fn numbers(self) -> Range<usize> {
        self.number as usize..self.number as usize + self.width as usize
    }

    #[inline]
    pub fn overlaps(self, other: Reg) -> bool {
        self.number < other.number + u16::from(other.width) && other.number < self.number + u16::from(self.width)
    }
}

impl fmt::Display for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (pair, name) in [(Reg::VCC, "vcc"), (Reg::EXEC, "exec"), (Reg::FLAT_SCRATCH, "flat_scratch")] {
            if pair.numbers().contains(&self.number.into()) {
                let half = if self.number == pair.number { "_lo" } else { "_hi" };
                return write!(f, "{name}{}", if *self == pair { "" } else { half });
            }
        }
        let (file, first) = match self.part(0, 1) {
            Reg::M0 => return f.write_str("m0"),
            Reg::NULL => return f.write_str("null"),
            Reg::SHARED_BASE => return f.write_str("src_shared_base"),
            Reg::PRIVATE_BASE => return f.write_str("src_private_base"),
            Reg::SCC => return f.write_str("src_scc"),
            _ if self.is_vgpr() => ("v", self.index()),
            _ if self.is_sgpr() => ("s", self.index()),
            _ => ("ttmp", u32::from(self.number - Reg::FIRST_TTMP)),
        };
        match self.width {
            0 | 1 => write!(f, "{file}{first}"),
            width => write!(f, "{file}[{first}:{}]", first + u32::from(width) - 1),
        }
    }
}

impl fmt::Debug for Reg {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
