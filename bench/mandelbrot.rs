//! The loop of `kernels/mandelbrot.gk` in scalar Rust: `mandelbrot WIDTH LIMIT` writes the image to standard output.

use std::io::Write;

fn main() -> std::io::Result<()> {
    let [width, limit] = [1, 2].map(|position| std::env::args().nth(position).unwrap().parse::<u32>().unwrap());
    let scale = 3.0 / width as f32;
    let steps = |pixel: u32| {
        let (cx, cy) = ((pixel % width) as f32 * scale - 2.0, (pixel / width) as f32 * scale - 1.5);
        let (mut x, mut y, mut steps) = (0.0f32, 0.0, 0u32);
        while steps < limit && x * x + y * y <= 4.0 {
            (x, y) = (x * x - y * y + cx, 2.0 * x * y + cy);
            steps += 1;
        }
        steps.to_le_bytes()
    };
    std::io::stdout().write_all(&(0..width * width).flat_map(steps).collect::<Vec<u8>>())
}
