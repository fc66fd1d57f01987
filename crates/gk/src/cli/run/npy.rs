//! NumPy's `.npy` files.

use gk_ssa::Scalar;
use npyz::{DType, Endianness, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::array::Array;

/// NumPy's code for the type, without a byte order, and its name.
fn dtype(element: Scalar) -> (&'static str, &'static str) {
    match element {
        Scalar::Bool => ("b1", "bool"),
        Scalar::I8 => ("i1", "int8"),
        Scalar::U8 => ("u1", "uint8"),
        Scalar::I16 => ("i2", "int16"),
        Scalar::U16 => ("u2", "uint16"),
        Scalar::F16 => ("f2", "float16"),
        Scalar::I32 => ("i4", "int32"),
        Scalar::U32 => ("u4", "uint32"),
        Scalar::F32 => ("f4", "float32"),
        Scalar::I64 => ("i8", "int64"),
        Scalar::U64 => ("u8", "uint64"),
        Scalar::F64 => ("f8", "float64"),
    }
}

pub fn dtype_name(element: Scalar) -> &'static str {
    dtype(element).1
}

/// Takes any shape, in either byte order and either element order.
pub fn decode(mut bytes: Vec<u8>) -> Result<Array, String> {
    refuse_nested_header(&bytes)?;
    let mut data = &bytes[..];
    let header = NpyHeader::from_reader(&mut data).map_err(|cause| {
        format!("it is not a .npy file: {}", cause.to_string().split(':').next().unwrap_or_default())
    })?;
    bytes.drain(..bytes.len() - data.len());

    let unsupported = || format!("its dtype, {}, is not one of gk's types", header.dtype().descr());
    let DType::Plain(found) = header.dtype() else { return Err(unsupported()) };
    let code = format!("{}{}", found.type_char().to_str(), found.size_field());
    let element = *Scalar::ALL.iter().find(|&&element| dtype(element).0 == code).ok_or_else(unsupported)?;
    let (size, shape) = (element.size() as usize, header.shape().to_vec());
    if shape.iter().try_fold(size as u64, |total, &extent| total.checked_mul(extent)) != Some(bytes.len() as u64) {
        let name = dtype_name(element);
        return Err(format!("its {} bytes of data are not an array of {name} with shape {shape:?}", bytes.len()));
    }

    if found.endianness() == Endianness::Big {
        bytes.chunks_exact_mut(size).for_each(<[u8]>::reverse);
    }
    if element == Scalar::Bool {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
    if header.order() == Order::Fortran {
        bytes = from_column_major(&bytes, size, &header);
    }
    Ok(Array { element, shape, bytes })
}

/// The header is a Python literal, which `npyz` parses by recursion. A plain array's has two opening brackets.
fn refuse_nested_header(bytes: &[u8]) -> Result<(), String> {
    let (length, rest) = match *bytes {
        [0x93, _, _, _, _, _, 1, _, a, b, ref rest @ ..] => (u32::from_le_bytes([a, b, 0, 0]), rest),
        [0x93, _, _, _, _, _, _, _, a, b, c, d, ref rest @ ..] => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Ok(()),
    };
    let header = rest.get(..length as usize).ok_or("its header is cut short")?;
    match header.iter().filter(|byte| b"([{".contains(byte)).count() {
        ..=3 => Ok(()),
        _ => Err("its dtype is a structured one, not one of gk's types".to_owned()),
    }
}

fn from_column_major(bytes: &[u8], size: usize, header: &NpyHeader) -> Vec<u8> {
    let element = |mut index: u64| {
        let mut source = 0;
        for (extent, stride) in header.shape().iter().zip(header.strides()).rev() {
            source += index % extent * stride;
            index /= extent;
        }
        &bytes[source as usize * size..][..size]
    };
    (0..header.len()).flat_map(element).copied().collect()
}

pub fn encode(array: &Array) -> Vec<u8> {
    let order = if array.element.size() == 1 { '|' } else { '<' };
    let dtype = DType::Plain(format!("{order}{}", dtype(array.element).0).parse().expect("the codes are NumPy's"));
    let options = WriteOptions::new_header_only().dtype(dtype).shape(&array.shape);
    let mut bytes = options.writer(Vec::new()).write_header_only().expect("writing to memory cannot fail");
    bytes.extend_from_slice(&array.bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
        let header = format!("{{'descr': {descr}, 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
        [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
    }

    #[test]
    fn every_type_survives_a_round_trip() {
        for &element in Scalar::ALL {
            let array = Array { shape: vec![2, 3], ..Array::parse(element, "random:6", 1).unwrap() };
            assert_eq!(decode(encode(&array)), Ok(array));
        }
    }

    #[test]
    fn other_orders_and_shapes_are_read_rightly() {
        let show = |file| decode(file).unwrap().display(9);
        assert_eq!(show(file("'>i2'", "False", "(2,)", &[1, 0, 0xff, 0xfe])), "[256, -2]");
        assert_eq!(show(file("'|u1'", "True", "(2, 3)", &[1, 4, 2, 5, 3, 6])), "[1, 2, 3, 4, 5, 6]");
        assert_eq!(show(file("'|u1'", "True", "(0, 3)", &[])), "[]");
        assert_eq!(show(file("'<f4'", "False", "()", &1.5f32.to_le_bytes())), "[1.5]");
    }

    #[test]
    fn what_cannot_be_read_is_refused_by_name() {
        let deep = "(".repeat(30_000);
        let cases = [
            (file("'<c8'", "False", "(1,)", &[0; 8]), "'<c8'"),
            (file("'|O'", "False", "(1,)", &[0; 8]), "'|O'"),
            (file("[('a', '<i4')]", "False", "(1,)", &[0; 4]), "structured"),
            (file("'<u4'", "False", &deep, &[]), "structured"),
            (file("'<u4'", "False", "(2,)", &[0; 7]), "7 bytes"),
            (file("'|u1'", "True", "(4294967296, 4294967296)", &[]), "0 bytes"),
            (file("'<u4'", "False", "(2,)", &[0; 8])[..20].to_vec(), "cut short"),
            (b"1,2,3\n".to_vec(), "not a .npy file"),
        ];
        for (file, cause) in cases {
            let message = decode(file).unwrap_err();
            assert!(message.contains(cause), "{message}");
        }
    }
}
