//! The list of passes, and the driver that runs it.

use gk_atomics::Remark;
use gk_ssa::{Builtin, Cfg, Function, Op, Value};

use crate::{Changed, Options, arrays, copies, dead_code, expand, flow, loops, simplify};

const PIPELINE: &[Step] = &[
    Step::Run(REMOVE_COPIES),
    Step::CleanUp,
    Step::Run(PROMOTE_ARRAYS),
    Step::CleanUp,
    Step::Run(HOIST),
    Step::Atomics,
    Step::Run(PROMOTE_ARRAYS),
    Step::CleanUp,
    // Each round unrolls one level of a nest, and may make the next level's length known.
    Step::Repeat(6, &[Step::Run(UNROLL_FULLY), Step::CleanUp, Step::Run(PROMOTE_ARRAYS), Step::CleanUp]),
    Step::Repeat(2, &[Step::Run(UNSWITCH), Step::CleanUp]),
    Step::Run(CONVERT_IFS),
    Step::Run(DIVIDE_BY_CONSTANTS),
    Step::Run(EXPAND),
    Step::CleanUp,
    Step::Run(ROTATE),
    Step::CleanUp,
    Step::Run(HOIST),
    Step::Run(PROMOTE_ELEMENTS),
    Step::Run(REDUCE_STRENGTH),
    Step::CleanUp,
    Step::IfChanged(UNROLL_PARTLY, &[Step::CleanUp, Step::Run(HOIST), Step::CleanUp]),
];

const CLEAN_UP: &[Pass] = &[SIMPLIFY, SIMPLIFY_CFG, DEAD_CODE, ADD_PREHEADERS];

const REMOVE_COPIES: Pass = Pass::new("remove-copies", copies::remove).removing(is_copy);
const SIMPLIFY: Pass = Pass::new("simplify", simplify::run).removing(is_wave_size);
const SIMPLIFY_CFG: Pass = Pass::new("simplify-cfg", flow::simplify);
const DEAD_CODE: Pass = Pass::new("dead-code", dead_code::remove);
const ADD_PREHEADERS: Pass = Pass::new("add-preheaders", loops::add_preheaders).for_loops();
const PROMOTE_ARRAYS: Pass = Pass::new("promote-arrays", arrays::promote);
const HOIST: Pass = Pass::new("hoist", loops::hoist).for_loops();
const UNROLL_FULLY: Pass = Pass::new("unroll-fully", loops::unroll_fully).for_loops();
const UNSWITCH: Pass = Pass::new("unswitch", loops::unswitch).for_loops();
const CONVERT_IFS: Pass = Pass::new("convert-ifs", flow::convert_ifs);
const DIVIDE_BY_CONSTANTS: Pass = Pass::new("divide-by-constants", expand::divide_by_constants);
const EXPAND: Pass = Pass::new("expand", expand::run).removing(expand::is_missing);
const UNROLL_PARTLY: Pass = Pass::new("unroll-partly", loops::unroll_partly).for_loops();
const REDUCE_STRENGTH: Pass = Pass::new("reduce-strength", loops::reduce_strength).for_loops();
const ROTATE: Pass = Pass::new("rotate", loops::rotate).for_loops();
const PROMOTE_ELEMENTS: Pass = Pass::new("promote-elements", loops::promote_elements).for_loops();

#[derive(Clone, Copy)]
enum Step {
    Run(Pass),
    /// [`CLEAN_UP`], if anything has changed since it last ran.
    CleanUp,
    /// [`gk_atomics::PASSES`].
    Atomics,
    /// The pass, and then the steps if it changed anything.
    IfChanged(Pass, &'static [Step]),
    /// Until nothing changes, but at most this often.
    Repeat(u32, &'static [Step]),
}

/// Picks out instructions.
type Filter = fn(&Function, Value, &Options) -> bool;

#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Function, &Cfg, &Options) -> Changed,
    needs_loops: bool,
    /// What neither this pass nor any later one leaves behind.
    removes: Option<Filter>,
}

impl Pass {
    const fn new(name: &'static str, run: fn(&mut Function, &Cfg, &Options) -> Changed) -> Self {
        Pass { name, run, needs_loops: false, removes: None }
    }

    const fn for_loops(self) -> Self {
        Pass { needs_loops: true, ..self }
    }

    const fn removing(self, removes: Filter) -> Self {
        Pass { removes: Some(removes), ..self }
    }
}

fn is_copy(function: &Function, inst: Value, _: &Options) -> bool {
    copies::is_copy(function[inst].op)
}

fn is_wave_size(function: &Function, inst: Value, _: &Options) -> bool {
    function[inst].op == Op::Builtin(Builtin::WaveSize)
}

/// Optimizes the function, and leaves only what the back end accepts. `observe` sees it after each pass, and at each
/// place in the list where a pass had nothing to do.
pub fn optimize(
    function: &mut Function,
    options: &Options,
    observe: &mut dyn FnMut(&'static str, &Function),
) -> Vec<Remark> {
    let mut driver = Driver::new(function, options, observe);
    driver.run_steps(PIPELINE);
    driver.remarks
}

/// Each name once, in the order of first use.
pub fn pass_names() -> Vec<&'static str> {
    let mut names = Vec::new();
    for_each_pass(PIPELINE, &mut |name, _| {
        if !names.contains(&name) {
            names.push(name);
        }
    });
    names
}

/// Runs one of this crate's passes alone. Says whether there is one of that name.
#[must_use]
pub fn run_pass(name: &str, function: &mut Function, options: &Options) -> bool {
    let mut found = None;
    for_each_pass(PIPELINE, &mut |candidate, pass| found = found.or(pass.filter(|_| candidate == name)));
    let Some(pass) = found else { return false };
    let steps = [Step::Run(ADD_PREHEADERS), Step::Run(pass)];
    Driver::new(function, options, &mut |_, _| {}).run_steps(&steps[usize::from(!pass.needs_loops)..]);
    true
}

fn for_each_pass(steps: &[Step], visit: &mut dyn FnMut(&'static str, Option<Pass>)) {
    for &step in steps {
        match step {
            Step::Run(pass) => visit(pass.name, Some(pass)),
            Step::CleanUp => CLEAN_UP.iter().for_each(|&pass| visit(pass.name, Some(pass))),
            Step::Atomics => gk_atomics::PASSES.iter().for_each(|pass| visit(pass.name, None)),
            Step::IfChanged(pass, steps) => {
                visit(pass.name, Some(pass));
                for_each_pass(steps, visit);
            }
            Step::Repeat(_, steps) => for_each_pass(steps, visit),
        }
    }
}

struct Driver<'a> {
    function: &'a mut Function,
    cfg: Cfg,
    options: &'a Options,
    observe: &'a mut dyn FnMut(&'static str, &Function),
    needs_clean_up: bool,
    /// What the passes so far have promised to remove. Kept in debug builds alone.
    removed: Vec<Filter>,
    remarks: Vec<Remark>,
}

impl<'a> Driver<'a> {
    fn new(
        function: &'a mut Function,
        options: &'a Options,
        observe: &'a mut dyn FnMut(&'static str, &Function),
    ) -> Self {
        let cfg = Cfg::new(function);
        Driver { function, cfg, options, observe, needs_clean_up: true, removed: Vec::new(), remarks: Vec::new() }
    }

    /// Says whether anything changed, as do the next two.
    fn run_steps(&mut self, steps: &[Step]) -> bool {
        let mut any_changed = false;
        for &step in steps {
            let changed = match step {
                Step::Run(pass) => self.run(pass),
                Step::Atomics => self.run_atomics(),
                Step::CleanUp => {
                    if std::mem::take(&mut self.needs_clean_up) {
                        CLEAN_UP.iter().for_each(|&pass| _ = self.run(pass));
                    }
                    continue;
                }
                Step::IfChanged(pass, steps) => {
                    if self.run_steps(&[Step::Run(pass)]) {
                        self.run_steps(steps);
                        any_changed = true;
                    }
                    continue;
                }
                Step::Repeat(rounds, steps) => {
                    any_changed |= (0..rounds).take_while(|_| self.run_steps(steps)).count() > 0;
                    continue;
                }
            };
            self.needs_clean_up |= changed;
            any_changed |= changed;
        }
        any_changed
    }

    fn run(&mut self, pass: Pass) -> bool {
        let has_work = !pass.needs_loops || !self.cfg.loops.is_empty();
        let changed = if has_work { (pass.run)(self.function, &self.cfg, self.options) } else { Changed::Nothing };
        if cfg!(debug_assertions) {
            self.removed.extend(pass.removes);
        }
        self.finish(pass.name, changed != Changed::Nothing);
        if changed == Changed::Graph {
            self.cfg = Cfg::new(self.function);
        }
        changed != Changed::Nothing
    }

    fn run_atomics(&mut self) -> bool {
        let Options { machine, atomics, remarks, .. } = self.options;
        let mut context = gk_atomics::Context::new(self.function, machine, *atomics, *remarks);
        let mut any_changed = false;
        for pass in gk_atomics::PASSES {
            let changed = context.as_mut().is_some_and(|context| (pass.run)(self.function, context));
            self.finish(pass.name, changed);
            any_changed |= changed;
        }
        self.remarks = context.map_or_else(Vec::new, gk_atomics::Context::into_remarks);
        if any_changed {
            self.cfg = Cfg::new(self.function);
        }
        any_changed
    }

    fn finish(&mut self, name: &'static str, changed: bool) {
        let function = &*self.function;
        (self.observe)(name, function);
        if cfg!(debug_assertions) && changed {
            if let Err(error) = gk_ssa::verify(function) {
                panic!("`{name}` broke the function: {error}\n{function}");
            }
            let is_removed = |inst| self.removed.iter().any(|removes| removes(function, inst, self.options));
            if let Some((_, inst)) = function.instructions().find(|&(_, inst)| is_removed(inst)) {
                panic!("{:?} should be gone after `{name}`\n{function}", function[inst].op);
            }
        }
    }
}
