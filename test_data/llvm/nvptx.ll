; A value whose name begins with `d` is divergent, and any other is uniform.
target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @kernel(ptr %generic, ptr addrspace(1) %global, i32 %members) {
  %d.thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %d.lane = call i32 @llvm.nvvm.read.ptx.sreg.laneid()
  %d.lower = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %size = call i32 @llvm.nvvm.read.ptx.sreg.ntid.x()
  %d.generic = load i32, ptr %generic
  %loaded = load i32, ptr addrspace(1) %global
  %d.old = call i32 @llvm.nvvm.atomic.add.gen.i.cta.i32.p0(ptr %generic, i32 1)
  %d.odd = trunc i32 %d.thread to i1
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %members, i1 %d.odd)
  %d.votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %d.lower, i1 true)
  %total = call i32 @llvm.nvvm.redux.sync.add(i32 %d.thread, i32 -1)
  %d.assembly = call i32 asm "mov.u32 $0, 1;", "=r"()
  ret void
}

define void @annotated(i32 %argument) {
  ret void
}

define void @device(i32 inreg %d.argument) {
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{ptr @annotated, !"kernel", i32 1}
