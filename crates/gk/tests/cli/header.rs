//! `--emit header` is valid C and C++, and agrees with the library on layout and code.

use std::fmt::Write;

use crate::sandbox::Sandbox;

const SOURCE: &str = "
#[group_size(8, 4)]
kernel mixed(flag: bool, out: &mut [f64], small: i32, wide: u64, halves: &[f16], last: f32) { out[0] = 1.0; }
kernel größe(class: u32, class_: u32, _: u32, _: u32, __x: u32, uint32_t: u32, NULL: u32, ß: u32, u00df: u32) {}
kernel gru00f6u00dfe() {}
kernel code() {}
";

#[test]
fn a_c_compiler_agrees_with_the_header() {
    let sandbox = Sandbox::new();
    sandbox.write("k.gk", SOURCE);
    for (compiler, language, target) in [("cc", "c -std=c11", "gfx1100"), ("c++", "c++ -std=c++11", "sm_90")] {
        if !gk_testgen::tools::require(compiler) {
            continue;
        }
        let options = gk::Options { target: gk::Target::new(target, None).unwrap(), ..Default::default() };
        let module = gk::compile(SOURCE, &options).unwrap();
        let mut main =
            String::from("#include <assert.h>\n#include <stdio.h>\n#include \"my-1.h\"\n#include \"my-1.h\"\n");
        main += "int main(void) {\n    assert(my_1_mixed_group_size[1] == 4 && my_1_mixed_args_size == 44);\n";
        for gk::Parameter { name, offset, .. } in &module.kernels[0].parameters {
            writeln!(main, "    assert(offsetof(struct my_1_mixed_args, {name}) == {offset});").unwrap();
        }
        main += "    assert(my_1_code[my_1_code_size] == 0);\n    fputs(my_1_gru00f6u00dfe_symbol, stdout);\n";
        main += "    fwrite(my_1_code, 1, my_1_code_size, stdout);\n}\n";

        sandbox.write("main.c", main).gk(&format!("build k.gk --target {target} --emit header -o my-1.h")).ok();
        sandbox.run(compiler, &format!("-x {language} -Wall -Wextra -Werror -pedantic main.c -o main")).ok();
        let printed = sandbox.command(sandbox.path("main").to_str().unwrap(), "").output().unwrap();
        assert!(printed.status.success());
        assert_eq!(printed.stdout, [module.kernels[1].symbol.as_bytes(), &module.code].concat());
    }
}
