//! The list of passes, and the driver that runs it.

use gk_atomics::Remark;
use gk_ssa::{Builtin, Cfg, Function, Op, Value};

use crate::{
    Changed, Options, arrays, copies, dead_code, expand, flow, loops, select_elements, share_arrays, simplify, tabulate,
};

/// A clean-up costs more than most passes, so passes share one wherever they can work on untidy input.
const PIPELINE: &[Step] = &[
    Step::Run(REMOVE_COPIES),
    Step::CleanUp,
    Step::IfChanged(PROMOTE_ARRAYS, &[Step::CleanUp]),
    Step::Run(HOIST),
    Step::IfChanged(UNROLL_FOR_ATOMICS, &[Step::CleanUp, Step::Run(HOIST)]),
    Step::Atomics,
    Step::Run(PROMOTE_ARRAYS),
    Step::Run(REDUCE_STRENGTH),
    Step::Repeat(3, &[Step::IfChanged(UNROLL_FULLY, AFTER_UNROLLING)]),
    Step::IfChanged(SELECT_ELEMENTS, &[Step::CleanUp]),
    Step::Repeat(2, &[Step::IfChanged(UNSWITCH, &[Step::CleanUp])]),
    Step::Run(CONVERT_IFS),
    Step::Run(TABULATE),
    Step::Run(DIVIDE_BY_CONSTANTS),
    Step::Run(EXPAND),
    Step::Run(ROTATE),
    Step::CleanUp,
    Step::Run(HOIST),
    Step::Run(COUNT_BITS),
    Step::Run(PROMOTE_ELEMENTS),
    Step::Run(SHARE_ARRAYS),
    Step::Run(UNROLL_PARTLY),
    Step::IfUntidy(&[Step::CleanUp, Step::Run(HOIST)]),
];

/// Each run unrolls one level of a nest, and may make the next level's length or an array's indices known.
const AFTER_UNROLLING: &[Step] = &[
    Step::Repeat(4, &[Step::Run(UNROLL_FULLY)]),
    Step::Run(PROMOTE_ARRAYS),
    Step::CleanUp,
    Step::IfChanged(PROMOTE_ARRAYS, &[Step::CleanUp]),
];

const CLEAN_UP: &[Pass] = &[SIMPLIFY, SIMPLIFY_CFG, DEAD_CODE, ADD_PREHEADERS];

const REMOVE_COPIES: Pass = Pass::new("remove-copies", copies::remove).removing(is_copy);
const SIMPLIFY: Pass = Pass::new("simplify", simplify::run).removing(is_wave_size);
const SIMPLIFY_CFG: Pass = Pass::new("simplify-cfg", flow::simplify);
const DEAD_CODE: Pass = Pass::new("dead-code", dead_code::remove);
const ADD_PREHEADERS: Pass = Pass::new("add-preheaders", loops::add_preheaders);
const PROMOTE_ARRAYS: Pass = Pass::new("promote-arrays", arrays::promote);
const SELECT_ELEMENTS: Pass = Pass::new("select-elements", select_elements::run);
const SHARE_ARRAYS: Pass = Pass::new("share-arrays", share_arrays::run);
const HOIST: Pass = Pass::new("hoist", loops::hoist).for_loops();
const UNROLL_FOR_ATOMICS: Pass = Pass::new("unroll-for-atomics", loops::unroll_for_atomics).for_loops();
const UNROLL_FULLY: Pass = Pass::new("unroll-fully", loops::unroll_fully).for_loops();
const UNSWITCH: Pass = Pass::new("unswitch", loops::unswitch).for_loops();
const CONVERT_IFS: Pass = Pass::new("convert-ifs", flow::convert_ifs);
const TABULATE: Pass = Pass::new("tabulate", tabulate::run);
const DIVIDE_BY_CONSTANTS: Pass = Pass::new("divide-by-constants", expand::divide_by_constants);
const EXPAND: Pass = Pass::new("expand", expand::run).removing(expand::is_missing);
const UNROLL_PARTLY: Pass = Pass::new("unroll-partly", loops::unroll_partly).for_loops();
const REDUCE_STRENGTH: Pass = Pass::new("reduce-strength", loops::reduce_strength).for_loops();
const ROTATE: Pass = Pass::new("rotate", loops::rotate).for_loops();
const COUNT_BITS: Pass = Pass::new("count-bits", loops::count_bits).for_loops();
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
    /// The steps, if a clean-up may find something.
    IfUntidy(&'static [Step]),
    /// Until nothing changes, but at most this often.
    Repeat(u32, &'static [Step]),
}

/// Picks out instructions.
type Filter = fn(&Function, Value, &Options) -> bool;

#[derive(Clone, Copy)]
struct Pass {
    name: &'static str,
    run: fn(&mut Function, &Cfg, &Options) -> Changed,
    /// Whether it works on loops alone, which must have preheaders.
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
    Driver::new(function, options, &mut |_, _| {}).run(pass);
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
            Step::IfUntidy(steps) | Step::Repeat(_, steps) => for_each_pass(steps, visit),
        }
    }
}

struct Driver<'a> {
    function: &'a mut Function,
    cfg: Cfg,
    options: &'a Options,
    observe: &'a mut dyn FnMut(&'static str, &Function),
    /// Whether a clean-up may find something.
    is_untidy: bool,
    may_lack_preheaders: bool,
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
        Driver {
            function,
            cfg,
            options,
            observe,
            is_untidy: true,
            may_lack_preheaders: true,
            removed: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// Says whether anything changed, as do the next three.
    fn run_steps(&mut self, steps: &[Step]) -> bool {
        let mut changed = false;
        for &step in steps {
            changed |= match step {
                Step::Run(pass) => self.run(pass),
                Step::Atomics => self.run_atomics(),
                Step::CleanUp => self.clean_up(),
                Step::IfChanged(pass, steps) => self.run(pass).then(|| self.run_steps(steps)).is_some(),
                Step::IfUntidy(steps) => self.is_untidy && self.run_steps(steps),
                Step::Repeat(rounds, steps) => (0..rounds).take_while(|_| self.run_steps(steps)).count() > 0,
            };
        }
        changed
    }

    fn clean_up(&mut self) -> bool {
        let was_untidy = self.is_untidy;
        if was_untidy {
            CLEAN_UP.iter().for_each(|&pass| _ = self.run(pass));
            self.is_untidy = false;
        }
        was_untidy
    }

    fn run(&mut self, pass: Pass) -> bool {
        let has_work = !pass.needs_loops || !self.cfg.loops.is_empty();
        if pass.needs_loops && std::mem::take(&mut self.may_lack_preheaders) && has_work {
            self.run(ADD_PREHEADERS);
        }
        let changed = if has_work { (pass.run)(self.function, &self.cfg, self.options) } else { Changed::Nothing };
        if cfg!(debug_assertions) {
            self.removed.extend(pass.removes);
        }
        self.finish(pass.name, changed != Changed::Nothing);
        self.note(changed);
        changed != Changed::Nothing
    }

    fn note(&mut self, changed: Changed) {
        self.is_untidy |= changed >= Changed::Values;
        if changed == Changed::Graph {
            self.cfg = Cfg::new(self.function);
            self.may_lack_preheaders = true;
        }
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
        self.note(Changed::Graph.when(any_changed));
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
