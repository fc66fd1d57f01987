; A value whose name begins with `d` is divergent, and any other is uniform.
target triple = "amdgcn-amd-amdhsa"

%pair = type { i32, float }
$shared = comdat any
@table = addrspace(4) constant [2 x i32] [
  i32 1, i32 2 ], align 4
@"a string" = private addrspace(4) constant [5 x i8] c"; \22}\00"

define protected amdgpu_kernel void @memory(ptr addrspace(1) noundef align 4 %global, ptr %flat, i32 %n) #0 {
  %slot = alloca %pair, i32 %n, align 4, addrspace(5)
  %d.private = load i32, ptr addrspace(5) %slot, align 4
  %d.flat = load volatile <2 x float>, ptr %flat
  %plain = load i32, ptr addrspace(1) %global, align 4, !invariant.load !{}
  %constant = load i32, ptr addrspace(4) getelementptr inbounds nuw (i8, ptr addrspace(4) @table, i64 4)
  %"d address" = getelementptr inbounds %pair, ptr addrspace(1) %global, i32 %d.private, i32 1
  %d.element = load float, ptr addrspace(1) %"d address"
  %d.old = atomicrmw volatile add ptr addrspace(1) %global, i32 1 syncscope("agent") monotonic, align 4
  %d.pair = cmpxchg weak ptr addrspace(1) %global, i32 0, i32 1 acq_rel monotonic
  %d.won = extractvalue { i32, i1 } %d.pair, 1
  %d.buffer = call i32 @llvm.amdgcn.raw.buffer.atomic.add.i32(i32 1, <4 x i32> zeroinitializer, i32 0, i32 0, i32 0)
  %d.masked = call <2 x i32> @llvm.masked.load.v2i32.p0(ptr %flat, <2 x i1> splat (i1 true), <2 x i32> poison)
  %cast = addrspacecast ptr addrspace(5) %slot to ptr
  fence syncscope("workgroup") release
  ret void
}

define amdgpu_ps float @lanes(i32 inreg %scalar, i32 %d.vector) {
  %d.lane = tail call noundef range(i32 0, 64) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %d.swizzled = call i32 @llvm.amdgcn.ds.swizzle(i32 %scalar, i32 31)
  %first = call i32 @llvm.amdgcn.readfirstlane.i32(i32 %d.vector)
  %sum = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %d.vector, i32 0)
  %d.odd = trunc i32 %d.vector to i1
  %mask = call i64 @llvm.amdgcn.ballot.i64(i1 %d.odd)
  %least = call i32 @llvm.umin.i32(i32 %scalar, i32 %first)
  %d.least = call i32 @llvm.umin.i32(i32 %scalar, i32 %d.lane)
  %d.unknown = call i32 @llvm.amdgcn.s.tomorrow(i32 0)
  %d.both = call { i32, i32 } asm sideeffect "; $0 $1", "=&s,=v,v,~{memory}"(i32 %d.vector)
  %sgpr = extractvalue { i32, i32 } %d.both, 0
  %d.vgpr = extractvalue { i32, i32 } %d.both, 1
  %exec = call i64 @llvm.read_register.i64(metadata !1)
  %d.register = call i32 @llvm.read_register.i32(metadata !{!"v7"})
  %d.call = call i32 (ptr, ...) @variadic(ptr null, i32 %scalar)
  %promised = call i32 @harmless(i32 %scalar)
  %promised.here = call i32 (ptr, ...) @variadic(ptr null) #1
  ret float 0x3FF0000000000000
}

define void @control(i32 %d.argument, i32 inreg %n) personality ptr null {
entry:
  switch i32 %d.argument, label %same [
    i32 0, label %same
    i32 1, label %other
  ]
other:
  br label %same
same:
  %equal = phi i32 [ 7, %entry ], [ 7, %entry ], [ 7, %other ]
  %d.unequal = phi float [ 1.000000e+00, %entry ], [ 1.000000e+00, %entry ], [ -2.000000e+00, %other ]
  %or.undefined = phi i32 [ undef, %entry ], [ undef, %entry ], [ %n, %other ]
  invoke void @may_throw()
          to label %end unwind label %caught
caught:
  %d.exception = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  br label %end
end:
  %d.thrown = phi i1 [ false, %same ], [ true, %caught ]
  ret void
}

; Lanes that have not left by the divergent exit leave by the uniform one, with another value.
define amdgpu_kernel void @two_exits(i32 %limit) {
entry:
  %d.id = call i32 @llvm.amdgcn.workitem.id.x()
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %at.limit = icmp eq i32 %i, %limit
  br i1 %at.limit, label %after, label %latch
latch:
  %next = add nuw nsw i32 %i, 1
  %d.mine = icmp samesign ugt i32 %next, %d.id
  br i1 %d.mine, label %after, label %head, !llvm.loop !2
after:
  %d.how = phi i32 [ 2, %head ], [ 1, %latch ]
  %d.last = freeze i32 %i
  ret void
}

define amdgpu_kernel void @shaped() #0 !reqd_work_group_size !0 {
  %d.x = call i32 @llvm.amdgcn.workitem.id.x()
  %y = call i32 @llvm.amdgcn.workitem.id.y()
  %d.wide = zext i32 %d.x to i64
  %wave = lshr i64 %d.wide, 5
  %d.half = lshr i32 %d.x, 4
  %low = icmp ult i32 %d.x, 32
  ret void
}

declare i32 @variadic(ptr, ...)
declare i32 @harmless(i32) #1
declare i32 @llvm.amdgcn.s.tomorrow(i32)
declare void @may_throw()

attributes #0 = { nounwind memory(argmem: readwrite) "target-cpu"="gfx1100" }
attributes #1 = { nodivergencesource }

!0 = !{i32 64, i32 2, i32 1}
!1 = !{!"exec"}
!2 = distinct !{!2}
