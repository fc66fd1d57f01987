//! The intrinsics of LLVM 22 that have a result, and its barriers.
//!
//! A name matches with any overloaded types after it. One that ends in `*` matches a whole family. The first match
//! counts.

use gk_ssa::Axis;

use super::{ATOMIC, CALL, Fact, Target};

type Table = &'static [(Fact, &'static str)];

const CROSS_LANE: Fact = Fact::Divergent("this gives each lane a result that depends on its place in the wave");
const PIXEL: Fact = Fact::Divergent("each pixel has its own value");
const FRAGMENT: Fact = Fact::Divergent("each lane gets its own part of the matrix");

const GENERIC: Table = &[
    (Fact::Load, "masked.load masked.expandload masked.gather matrix.column.major.load load.relative"),
    (Fact::Register, "read_register read_volatile_register"),
    (Fact::Uniform, "readcyclecounter readsteadycounter get.rounding get.fpenv get.fpmode"),
    (
        Fact::Operands,
        "abs smax smin umax umin scmp ucmp bitreverse bswap clmul ctlz ctpop cttz fshl fshr
         sadd.* uadd.* ssub.* usub.* smul.* umul.* sdiv.* udiv.* sshl.sat ushl.sat
         acos asin atan atan2 cos cosh sin sinh sincos sincospi tan tanh exp exp2 exp10 log log2 log10 pow powi sqrt
         ceil floor trunc round roundeven rint nearbyint lrint llrint lround llround modf frexp ldexp
         fabs copysign canonicalize fma fmuladd is.fpclass arithmetic.fence experimental.constrained.*
         maximum maximumnum maxnum minimum minimumnum minnum
         convert.from.fp16 convert.to.fp16 fptosi.sat fptoui.sat fptrunc.round
         vector.* vscale stepvector get.active.lane.mask matrix.multiply matrix.transpose experimental.cttz.elts
         experimental.vector.compress experimental.vector.extract.last.active experimental.vector.match
         expect expect.with.probability is.constant objectsize ssa.copy annotation ptr.annotation allow.*
         ptrmask launder.invariant.group strip.invariant.group invariant.start preserve.* threadlocal.address
         stacksave stackaddress frameaddress returnaddress addressofreturnaddress sponentry get.dynamic.area.offset
         type.test public.type.test eh.typeid.for experimental.convergence.* experimental.widenable.condition",
    ),
];

const AMDGCN: Table = &[
    (Fact::ThreadId(Axis::X), "workitem.id.x"),
    (Fact::ThreadId(Axis::Y), "workitem.id.y"),
    (Fact::ThreadId(Axis::Z), "workitem.id.z"),
    (Fact::Barrier, "s.barrier"),
    (Fact::ConditionAndMask, "if else"),
    (Fact::AddressCast, "addrspacecast.nonnull"),
    (Fact::Load, "flat.load.monitor.*"),
    (CALL, "call.whole.wave"),
    (
        ATOMIC,
        "atomic.* global.atomic.* flat.atomic.* image.atomic.* buffer.atomic.* cooperative.atomic.*
         raw.buffer.atomic.* raw.ptr.buffer.atomic.* struct.buffer.atomic.* struct.ptr.buffer.atomic.*
         ds.atomic.* ds.ordered.* ds.fadd ds.fmin ds.fmax ds.add.gs.reg.rtn ds.sub.gs.reg.rtn ds.bvh.stack.*",
    ),
    (
        CROSS_LANE,
        "mbcnt.lo mbcnt.hi ds.swizzle ds.permute mov.dpp mov.dpp8 update.dpp writelane inverse.ballot
         permlane.* permlane16 permlane16.* permlanex16 permlanex16.* permlane32.* loop init.whole.wave dead",
    ),
    (PIXEL, "interp.mov interp.p1 interp.p2 lds.direct.load lds.param.load live.mask ps.live"),
    (FRAGMENT, "mfma.* smfmac.* wmma.* swmmac.* ds.load.tr* ds.read.tr* global.load.tr*"),
    (
        Fact::Uniform,
        "readfirstlane readlane ballot icmp fcmp if.break wave.reduce.* wave.id pops.exiting.wave.id
         s.getpc s.getreg s.memtime s.memrealtime s.get.* s.sendmsg.rtn s.barrier.signal.isfirst",
    ),
    (
        Fact::Operands,
        "workgroup.id.* cluster.id.* cluster.workgroup.* dispatch.id dispatch.ptr queue.ptr implicitarg.ptr
         implicit.buffer.ptr kernarg.segment.ptr groupstaticsize lds.kernel.id reloc.constant wavefrontsize
         is.private is.shared make.buffer.rsrc
         raw.buffer.load* raw.ptr.buffer.load* struct.buffer.load* struct.ptr.buffer.load* s.buffer.load
         raw.tbuffer.load raw.ptr.tbuffer.load struct.tbuffer.load struct.ptr.tbuffer.load
         raw.atomic.buffer.load raw.ptr.atomic.buffer.load struct.atomic.buffer.load struct.ptr.atomic.buffer.load
         global.load.monitor.* cluster.load.* ds.append ds.consume
         image.load.* image.msaa.* image.sample.* image.gather4.* image.getlod.* image.getresinfo.* image.bvh*
         ds.bpermute ds.bpermute.fi.b32 permlane64 wave.shuffle interp.inreg.* interp.p10.rtz interp.p2.rtz
         set.inactive set.inactive.chain.arg wqm wqm.vote softwqm wwm strict.wqm strict.wwm
         s.bitreplicate s.quadmask s.wqm
         add.max.* add.min.* pk.add.* alignbit alignbyte ashr.pk.* bitop3 lerp perm perm.pk16.* prng.b32 sbfe ubfe
         sffbh mul.i24 mul.u24 mulhi.i24 mulhi.u24 sad.* msad.u8 qsad.* mqsad.* sat.pk4.*
         sdot2 sdot4 sdot8 udot2 udot4 udot8 sudot4 sudot8 dot4.* fdot2*
         cvt.* class cos sin tanh exp2 log log.clamp ldexp fract frexp.exp frexp.mant trig.preop
         rcp rcp.legacy rsq rsq.clamp rsq.legacy sqrt div.fixup div.fmas div.scale fdiv.fast
         fma.legacy fmad.ftz fmed3 fmul.legacy cubeid cubema cubesc cubetc",
    ),
];

const R600: Table = &[
    (Fact::ThreadId(Axis::X), "read.tidig.x"),
    (Fact::ThreadId(Axis::Y), "read.tidig.y"),
    (Fact::ThreadId(Axis::Z), "read.tidig.z"),
    (Fact::Barrier, "group.barrier"),
    (
        Fact::Operands,
        "read.global.size.* read.local.size.* read.ngroups.* read.tgid.* implicitarg.ptr cube dot4 recipsqrt.*",
    ),
];

/// After `nvvm.read.ptx.sreg.`
const PTX_REGISTERS: Table = &[
    (Fact::ThreadId(Axis::X), "tid.x"),
    (Fact::ThreadId(Axis::Y), "tid.y"),
    (Fact::ThreadId(Axis::Z), "tid.z"),
    (CROSS_LANE, "laneid lanemask.*"),
    (Fact::Uniform, "warpid clock clock64 globaltimer globaltimer.lo pm0 pm1 pm2 pm3"),
    (
        Fact::Operands,
        "tid.w ntid.* ctaid.* nctaid.* cluster.* clusterid.* nclusterid.* gridid smid nsmid nwarpid warpsize envreg*
         aggr_smem_size dynamic_smem_size total_smem_size",
    ),
];

const NVVM: Table = &[
    (Fact::Barrier, "barrier0 barrier.cta.sync.all barrier.cta.sync.aligned.all"),
    (ATOMIC, "atomic.* mbarrier.*"),
    (FRAGMENT, "mma.* wmma.* ldmatrix.* tcgen05.*"),
    (
        CROSS_LANE,
        "elect.sync shfl.up.i32p shfl.up.f32p shfl.down.i32p shfl.down.f32p shfl.bfly.i32p shfl.bfly.f32p
         shfl.sync.up.i32p shfl.sync.up.f32p shfl.sync.down.i32p shfl.sync.down.f32p shfl.sync.bfly.i32p
         shfl.sync.bfly.f32p",
    ),
    (Fact::Mask(0), "vote.all.sync vote.any.sync vote.uni.sync vote.ballot.sync match.all.sync.*"),
    (Fact::Mask(1), "redux.sync.*"),
    (Fact::Uniform, "activemask vote.all vote.any vote.uni vote.ballot barrier0.* barrier.cta.red.*"),
    (
        Fact::Operands,
        "shfl.* match.any.sync.* ldg.global.* ldu.global.* tex.* tld4.* suld.* txq.* suq.* texsurf.* istypep.*
         isspacep.* mapa* getctarank* is_explicit_cluster reflect move.* internal.addrspace.wrap ptr.*
         abs.* add.* mul.* mul24.* mulhi.* div.* fma.* fabs* neg.* fmax.* fmin.* max.* min.* rcp.* sqrt.* rsqrt.*
         cos.* sin.* ex2.* lg2.* ceil.* floor.* round.* trunc.* saturate.* sad.* idp2a.* idp4a.*
         bmsk.* brev* clz.* popc.* flo.* fns fshl.* fshr.* prmt* sext.* zext.* lohi.* bitcast.*
         d2f.* d2i.* d2ll.* d2ui.* d2ull.* f2bf16.* f2f16.* f2h.* f2i.* f2ll.* f2tf32.* f2ui.* f2ull.* bf2h.* h2f
         i2d.* i2f.* ll2d.* ll2f.* ui2d.* ui2f.* ull2d.* ull2f.* ff.to.* ff2bf16x2.* ff2f16x2.* f16x2.to.*
         bf16x2.to.* f32x4.to.* e2m1x2.to.* e2m3x2.to.* e3m2x2.to.* e4m3x2.to.* e5m2x2.to.* ue8m0x2.to.*",
    ),
];

/// Each table with the start that its names share, and the target that it is for.
const TABLES: &[(&str, Option<Target>, Table)] = &[
    ("amdgcn.", Some(Target::Amdgpu), AMDGCN),
    ("r600.", Some(Target::Amdgpu), R600),
    ("nvvm.read.ptx.sreg.", Some(Target::Nvptx), PTX_REGISTERS),
    ("nvvm.", Some(Target::Nvptx), NVVM),
    ("", None, GENERIC),
];

/// `name` lacks its `llvm.`
pub(super) fn find(target: Target, name: &str) -> Option<Fact> {
    let mut tables = TABLES.iter().filter(|(_, only, _)| only.is_none_or(|only| only == target));
    let (name, table) = tables.find_map(|&(prefix, _, table)| Some((name.strip_prefix(prefix)?, table)))?;
    let row = table.iter().find(|(_, patterns)| patterns.split_whitespace().any(|pattern| matches(pattern, name)))?;
    Some(row.0)
}

fn matches(pattern: &str, name: &str) -> bool {
    match (pattern.strip_suffix('*'), name.strip_prefix(pattern)) {
        (Some(family), _) => name.starts_with(family),
        (None, Some(rest)) => rest.is_empty() || rest.strip_prefix('.').is_some_and(is_overloaded_type),
        (None, None) => false,
    }
}

/// Whether the text begins as the types in an overloaded name do: `i32`, `v2f16`, `p1`, `sl_i32f32s`.
fn is_overloaded_type(text: &str) -> bool {
    let is_sized = |kind| text.strip_prefix(kind).is_some_and(|size| size.starts_with(|c: char| c.is_ascii_digit()));
    ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].into_iter().any(is_sized)
        || text.starts_with("s_")
        || text.starts_with("sl_")
}
