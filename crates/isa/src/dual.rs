//! Dual issue: two short vector instructions in one encoding.

use crate::layout::{Field, bits};
use crate::{DecodeError, Decoded, Form, Illegal, Inst, Opcode, Target};

const PREFIX: Field = bits(26, 6);
const PREFIX_VALUE: u32 = 0b110010;
/// For each half. The sources are laid out as in the half's own short form.
const SOURCES: [Field; 2] = [bits(0, 17), bits(32, 17)];
const OPCODE: [Field; 2] = [bits(22, 4), bits(17, 5)];
/// The second result's lowest bit is the opposite of the first's.
const RESULT: [Field; 2] = [bits(56, 8), Field { dropped: 1, ..bits(49, 7) }];

impl Opcode {
    #[inline]
    fn dual_number(self) -> Option<u32> {
        use Opcode::*;
        Some(match self {
            VFmacF32 => 0,
            VFmaakF32 => 1,
            VFmamkF32 => 2,
            VMulF32 => 3,
            VAddF32 => 4,
            VSubF32 => 5,
            VSubrevF32 => 6,
            VMovB32 => 8,
            VCndmaskB32 => 9,
            VMaxF32 => 10,
            VMinF32 => 11,
            VDot2cF32F16 => 12,
            VAddU32 => 16,
            VLshlrevB32 => 17,
            VAndB32 => 18,
            _ => return None,
        })
    }
}

impl Inst {
    /// Whether it can be the second half of a pair, as all that can be the first can.
    #[inline]
    pub fn can_be_dual(&self) -> bool {
        self.mods.form == Form::Short && self.opcode.dual_number().is_some() && self.mods.dpp.is_none()
    }
}

/// Whether the encoding and the register banks allow `x` and `y` as a pair, in that order. That neither needs the
/// other's result is the caller's concern.
pub fn can_pair(target: Target, x: &Inst, y: &Inst) -> bool {
    let same_bank = |a: crate::Operand, b: crate::Operand, banks: u16| match (a.reg(), b.reg()) {
        (Some(a), Some(b)) => a.is_vgpr() && b.is_vgpr() && (a.number ^ b.number) % banks == 0,
        _ => false,
    };
    if x.opcode.dual_number().is_none_or(|number| number > OPCODE[0].mask())
        || same_bank(x.defs[0], y.defs[0], 2)
        || [4, 4, 2].into_iter().enumerate().any(|(at, banks)| same_bank(x.srcs[at], y.srcs[at], banks))
    {
        return false;
    }
    let (Ok(x_literal), Ok(y_literal)) = (x.literal(target), y.literal(target)) else { return false };
    // LLVM's assembler does not let a selection's VCC share a read with a named one.
    let names_vcc = |inst: &Inst| inst.srcs[0].reg() == Some(target.vcc());
    if [(x, y), (y, x), (x, x), (y, y)].iter().any(|(a, b)| a.opcode == Opcode::VCndmaskB32 && names_vcc(b)) {
        return false;
    }
    let only_in_y = y.scalar_sources().filter(|&reg| x.scalar_sources().all(|other| other != reg));
    let reads = x.scalar_sources().count() + only_in_y.count() + usize::from(x_literal.or(y_literal).is_some());
    reads <= 2 && x_literal.zip(y_literal).is_none_or(|(a, b)| a == b)
}

/// Appends two instructions that [`can_pair`].
pub fn encode_pair(target: Target, x: &Inst, y: &Inst, out: &mut Vec<u32>) -> Result<(), Illegal> {
    debug_assert!(target.has_dual_issue() && can_pair(target, x, y));
    let (pair, mut literal) = (&mut [0; 3], None);
    PREFIX.put(pair, PREFIX_VALUE);
    for (half, inst) in [x, y].into_iter().enumerate() {
        let start = out.len();
        crate::encode(target, inst, out)?;
        let mut words = [out[start], 0, 0];
        literal = literal.or(out.get(start + 1).copied());
        out.truncate(start);
        let layout = inst.opcode.format(target).ok_or(Illegal::Opcode)?.layout(target);
        layout.opcode.take(&mut words);
        OPCODE[half].put(pair, inst.opcode.dual_number().ok_or(Illegal::Form)?);
        RESULT[half].put(pair, layout.dst.take(&mut words));
        SOURCES[half].put(pair, words[0]);
    }
    out.extend(pair[..2].iter().copied().chain(literal));
    Ok(())
}

pub(crate) fn starts_pair(target: Target, word: u32) -> bool {
    target.has_dual_issue() && PREFIX.take(&mut [word, 0, 0]) == PREFIX_VALUE
}

/// Rebuilds each half's own short form, and decodes that.
pub(crate) fn decode(target: Target, code: &[u32]) -> Result<Decoded, DecodeError> {
    let [first, second, ref rest @ ..] = *code else { return Err(DecodeError::Truncated) };
    let pair = &mut [first, second, 0];
    let x_result = RESULT[0].take(pair);
    let results = [x_result, RESULT[1].take(pair) | !x_result & 1];
    let [x, y] = [(0, Form::DualX), (1, Form::DualY)].map(|(half, form)| {
        let number = Some(OPCODE[half].take(pair));
        let opcode = Opcode::ALL.iter().find(|opcode| opcode.dual_number() == number);
        let code = opcode.and_then(|opcode| opcode.code(target.generation())).ok_or(DecodeError::Unknown(first))?;
        let layout = code.format.layout(target);
        let mut words = [SOURCES[half].take(pair), rest.first().copied().unwrap_or(0), 0];
        layout.opcode.take(&mut words);
        layout.opcode.put(&mut words, code.number.into());
        layout.dst.put(&mut words, results[half]);
        words[0] |= layout.prefix;
        let mut decoded = crate::decode(target, &words[..1 + rest.len().min(1)], 0)?;
        decoded.inst.mods.form = form;
        if decoded.inst.mods.dpp.is_some() { Err(DecodeError::Unknown(first)) } else { Ok(decoded) }
    });
    let (x, y) = (x?, y?);
    Ok(Decoded { inst: x.inst, dual: Some(y.inst), words: 1 + x.words.max(y.words) })
}
