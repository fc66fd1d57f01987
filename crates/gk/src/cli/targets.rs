//! `gk targets`

use gk_isa::Processor;

/// The usual wave size comes first.
pub fn table() -> String {
    let row = |name: &str, waves: &str, output: &str, aliases: &str| {
        format!("{name:9}{waves:8}{output:13}{aliases}").trim_end().to_owned() + "\n"
    };
    let mut table = row("target", "wave", "output", "other names");
    for processor in Processor::ALL {
        let waves: Vec<_> = processor.wave_sizes().iter().map(|&size| (size as u32).to_string()).collect();
        table += &row(processor.name, &waves.join(" "), "code object", &processor.aliases.join(" "));
    }
    for &target in gk_ptx::Target::ALL {
        table += &row(target.name(), &crate::Target::Nvidia(target).wave_size().to_string(), "PTX", "");
    }
    table
}
