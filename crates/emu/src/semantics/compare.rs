//! Comparisons, scalar and vector.

use gk_isa::{Condition, Type};
use half::f16;

use super::lanewise::{Lane, Lanewise, each};

pub(super) fn comparison(condition: Condition, ty: Type) -> Option<Lanewise> {
    Some(match ty {
        Type::I16 => of::<i16>(condition),
        Type::U16 => of::<u16>(condition),
        Type::F16 => of::<f16>(condition),
        Type::I32 => of::<i32>(condition),
        Type::U32 => of::<u32>(condition),
        Type::F32 => of::<f32>(condition),
        Type::I64 => of::<i64>(condition),
        Type::U64 => of::<u64>(condition),
        Type::F64 => of::<f64>(condition),
        _ => return None,
    })
}

fn of<T: Lane + PartialOrd>(condition: Condition) -> Lanewise {
    let [if_less, if_equal, if_greater, if_unordered] = [1, 2, 4, 8].map(|outcome| condition as u8 & outcome != 0);
    each(move |a: T, b: T| {
        let (less, equal, greater) = (a < b, a == b, a > b);
        (less & if_less) | (equal & if_equal) | (greater & if_greater) | (!(less | equal | greater) & if_unordered)
    })
}
